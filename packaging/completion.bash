# shellcheck shell=bash
# Completes le1-dse from the program's own help and lists, so that it knows every command and
# option. Where it offers nothing, Bash completes file names.

# _le1_dse_choices PROGRAM COMMAND PREVIOUS_WORD WORD
_le1_dse_choices() {
    local help value
    help=$("$1" help "$2")
    # What the help calls the previous option's value. Without one, the usage line has the operands.
    value=$(awk -v option="$3" '/^  -/ && $1 == option { print $2 }' <<<"$help")
    if [[ $4 == -* ]]; then
        sed -nE 's/^  (-., )?(--[a-z-]+) .*/\2/p' <<<"$help"
        echo --help
    elif [[ $3 == --bench ]]; then
        "$1" list benchmarks --format csv | tail -n +2 | cut -d , -f 1
        echo all thesis
    elif [[ $3 == --config ]]; then
        "$1" list configs --format csv | tail -n +2 | cut -d , -f 1
    else
        grep -oE '[a-z]+(\|[a-z]+)+' <<<"${value:-${help%%$'\n'*}}" | tr '|' '\n'
    fi
}

_le1_dse() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 choices listed=
    COMPREPLY=()
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return # the user's own program and its arguments
    elif ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
        choices=$("$program" help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
        choices+=" help --help --version"
    else
        choices=$(_le1_dse_choices "$program" "${COMP_WORDS[1]}" "$previous" "$word" 2>/dev/null)
    fi
    [[ $word != *,* ]] || listed=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${word##*,}")
}

complete -o default -F _le1_dse le1-dse
