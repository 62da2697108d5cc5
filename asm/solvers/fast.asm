; The fast solver: the best answer to any game, in the fewest steps. See docs/fast.md.
; Sets of up to three tiles list their values; larger sets work backward from the target.

        include "fast/options.asm"

        default ORIGIN, 32768
        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "../arithmetic/divide.asm"
        include "../arithmetic/divide_long.asm"
        include "../arithmetic/multiply_long.asm"
        include "fast/layout.asm"
        include "fast/macros.asm"
        include "fast/search.asm"
        include "fast/sets_by_size.asm"
        include "fast/sets.asm"
        include "fast/lists.asm"
        include "fast/sum_and_difference.asm"
        include "fast/triples.asm"
        include "fast/look_up.asm"
        include "fast/descend.asm"
        include "fast/subsets.asm"
        include "fast/filters.asm"
        include "fast/fours.asm"
        include "fast/split.asm"
        if OPT_PAIRED
        include "fast/paired.asm"
        endif
        include "fast/halves.asm"
        include "fast/undo_terms.asm"
        include "fast/undo_factors.asm"
        include "fast/replay.asm"
        include "fast/longs.asm"
        include "fast/publish.asm"
        include "fast/work_areas.asm"
