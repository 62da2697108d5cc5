; The fast solver: the best answer to any game, in the fewest steps. See docs/fast.md.
; Sets of up to three tiles list their values; larger sets work backward from the target.

        if not defined ORIGIN
ORIGIN          equ 32768
        endif

; The prune rules. Each is on (1) or off (0); none of them loses an answer.
        if not defined OPT_REACH
OPT_REACH       equ 1                   ; never ask a set for more than it can make
        endif
        if not defined OPT_RUNS
OPT_RUNS        equ 1                   ; one order for a run of + and -, or of * and /
        endif
        if not defined OPT_TWINS
OPT_TWINS       equ 1                   ; equal tiles are taken in one order
        endif
        if not defined OPT_ONES
OPT_ONES        equ 1                   ; no * or / by 1
        endif

SPARE_FRAMES    equ 2

        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "fast/layout.asm"
        include "fast/search.asm"
        include "fast/sets.asm"
        include "fast/triples.asm"
        include "fast/ask.asm"
        include "fast/split.asm"
        include "fast/undo.asm"
        include "fast/replay.asm"
        include "fast/publish.asm"
        include "../arithmetic/multiply_long.asm"
        include "../arithmetic/divide_long.asm"
        include "fast/work_areas.asm"
