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
        if not defined OPT_PAIRED
OPT_PAIRED      equ 1                   ; list what two pairs make, to skip their splits
        endif
        if not defined OPT_ONES
OPT_ONES        equ 1                   ; no * or / by 1
        endif

SPARE_FRAMES    equ 2

        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "../arithmetic/divide.asm"
        include "../arithmetic/divide_long.asm"
        include "../arithmetic/multiply_long.asm"
        include "fast/layout.asm"
        include "fast/search.asm"
        include "fast/sets.asm"
        include "fast/lists.asm"
        include "fast/triples.asm"
        include "fast/ask.asm"
        include "fast/descend.asm"
        include "fast/subsets.asm"
        include "fast/split.asm"
        if OPT_PAIRED
        include "fast/paired.asm"
        endif
        include "fast/halves.asm"
        include "fast/undo_terms.asm"
        include "fast/undo_factors.asm"
        include "fast/replay.asm"
        include "fast/publish.asm"
        include "fast/work_areas.asm"
