# Fits parts.txt by least squares on relative errors, and writes the coefficients as a C header.
set fit quiet nolog
set print "../../machine/silicon/synthesised.h"
print "// Written by scripts/silicon/synthesise: areas in NAND2 gates, and delays in nanoseconds in the"
print "// OSU 180 nm cell library."
print "#pragma once"

rows(part) = "< grep '^" . part . " ' parts.txt"
define(name, value) = sprintf("#define SYNTHESISED_%s %.5g", name, value)
upper(word) = system("echo " . word . " | tr a-z A-Z")
log2(x) = log(x) / log(2)

do for [part in "alu multiplier load_store control fpu saturation simd loop"] {
    stats rows(part) using 5 nooutput
    print define(upper(part) . "_GATES", STATS_max)
}
# The part `mac` is a whole multiplier.
stats rows("multiplier") using 5 name "PLAIN" nooutput
stats rows("mac") using 5 nooutput
print define("MAC_GATES", STATS_max - PLAIN_max)
do for [part in "multiplier load_store"] {
    stats rows(part) using 6 nooutput
    print define(upper(part) . "_NS", STATS_max)
}
do for [part in "add logic shift compare select multiply table"] {
    stats rows("custom_" . part) using 5 nooutput
    print define("CUSTOM_" . upper(part) . "_GATES", STATS_max)
    stats rows("custom_" . part) using 6 nooutput
    print define("CUSTOM_" . upper(part) . "_NS", STATS_max)
}

set dummy x, y, z
gates = 'using 2:3:4:5:5 zerrors'
delay = 'using 2:3:4:6:6 zerrors'
error = 'print sprintf("\n// %s: root mean square error %.0f%%", part, 100 * sqrt(FIT_WSSR / (FIT_NDF + n)))'

part = "fetch"; a = b = c = 1.0; n = 2
fit a * x + b * x * log2(x) rows(part) @gates via a, b
@error
print define("FETCH_WORD_GATES", a)
print define("FETCH_SHIFT_GATES", b)
a = b = 1.0
fit a + b * log2(x) rows(part) @delay via a, b
print define("FETCH_NS", a)
print define("FETCH_WIDTH_NS", b)

part = "bypass"; a = b = 1.0
fit a + b * x rows(part) @gates via a, b
@error
print define("OPERAND_GATES", a)
print define("BYPASS_GATES", b)
a = b = 1.0
fit a + b * log2(x) rows(part) @delay via a, b
print define("BYPASS_NS", a)
print define("BYPASS_SOURCES_NS", b)

# Four of the synthesised slices make a word.
part = "registers"; a = b = c = 1.0; n = 3
fit x * (a + b * y + c * z) / 4 rows(part) @gates via a, b, c
@error
print define("REGISTER_GATES", a)
print define("READ_PORT_GATES", b)
print define("WRITE_PORT_GATES", c)
a = b = c = 1.0
fit a + b * log2(x / 16) + c * log2(y + z) rows(part) @delay via a, b, c
print define("REGISTERS_NS", a)
print define("REGISTERS_COUNT_NS", b)
print define("REGISTERS_PORTS_NS", c)

part = "routing"; a = b = 1.0; n = 1
fit a * x * y rows(part) @gates via a
@error
print define("ROUTE_GATES", a)
# Its delay shows no trend with its size.
stats rows(part) using 6 nooutput
print define("ROUTING_NS", STATS_mean)

part = "crossbar"; a = b = c = 1.0
fit a * x * y rows(part) @gates via a
@error
print define("CROSSPOINT_GATES", a)
a = 1.0
fit a + b * log2(x) + c * log2(y) rows(part) @delay via a, b, c
print define("CROSSBAR_NS", a)
print define("CROSSBAR_PORTS_NS", b)
print define("CROSSBAR_BANKS_NS", c)
