# shellcheck shell=bash
# Sourced by the other scripts, to install and build. All of this writes to standard error only.
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$root/build

fail() {
    echo "$(basename -- "$0"): $1" >&2
    exit 1
}

# packages LIST...: the packages of these lists of packages.txt.
packages() {
    awk -v lists=" $* " '
        { sub(/#.*/, ""); gsub(/[ \t\r]/, "") }
        /^\[/ { wanted = index(lists, " " substr($0, 2, length($0) - 2) " "); next }
        wanted && $0 != ""' "$root/scripts/packages.txt"
}

# missing PACKAGE...: those that are not installed, and that no installed package stands in for.
missing() {
    # shellcheck disable=SC2016 # the fields are dpkg-query's
    dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        awk -v wanted="$*" '
            $1 == "installed" { gsub(/,/, ""); for (i = 2; i <= NF; i++) have[$i] }
            END { n = split(wanted, name); for (i = 1; i <= n; i++) if (!(name[i] in have)) print name[i] }'
}

# install_packages PACKAGE...
install_packages() {
    local wanted=("$@") absent as_root=()
    if ! command -v apt-get >/dev/null; then
        [[ -f $build_dir/CMakeCache.txt ]] ||
            echo "This is not Debian. The build needs your system's equivalents of: ${wanted[*]}" >&2
        return
    fi
    mapfile -t absent < <(missing "${wanted[@]}")
    ((${#absent[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${absent[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${absent[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    # Standard input may be meant for the user's program.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${absent[@]}" >&2 </dev/null
}

# install_lists LIST...
install_lists() {
    local listed
    mapfile -t listed < <(packages "$@")
    install_packages "${listed[@]}"
}

# configure CMAKE_OPTION...: a build folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build_dir" --log-level=WARNING "$@" >&2
}

# build TARGET...: installs what that needs, waits for any other build, and is silent if there is
# nothing to do.
build() {
    install_lists build || return
    [[ -f $build_dir/build.ninja || -f $build_dir/Makefile ]] || configure -DBUILD_TESTING=OFF
    flock "$build_dir" cmake --build "$build_dir" --parallel "$(nproc)" --target "$@" 2>&1 |
        sed -u '/^ninja: no work to do\.$/d; /Re-checking globbed directories/d' >&2
}

# build_tests TARGET...: the same for programs of tests/, which scripts/run leaves out.
build_tests() {
    install_lists build test
    grep -qs '^BUILD_TESTING:BOOL=ON$' "$build_dir/CMakeCache.txt" || configure -DBUILD_TESTING=ON
    build "$@"
}

# run_tests REGEX CTEST_OPTION...: unlike the rest, this writes to standard output.
run_tests() {
    ctest --test-dir "$build_dir" --parallel "$(nproc)" --output-on-failure --no-tests=error \
        --tests-regex "$@"
}
