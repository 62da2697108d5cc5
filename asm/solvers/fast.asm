; The fast solver: the best answer to any game, in the fewest steps. See asm/solvers/fast.md.
; Every three tiles list the values that they make, and the other tiles work backward to
; those lists from the target. reference/compte/fast/ is the same search in Python.

        include "fast/options.asm"

        default ORIGIN, 32768
        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "../arithmetic/divide.asm"
        include "../arithmetic/divide_long.asm"
        include "../arithmetic/multiply_long.asm"
        include "fast/records.asm"
        include "fast/node.asm"
        include "fast/sets.asm"
        include "fast/sets_by_size.asm"
        include "fast/sort.asm"
        include "fast/bounds.asm"
        include "fast/ratio.asm"
        include "fast/longs.asm"
        include "fast/pairs.asm"
        include "fast/lists.asm"
        include "fast/paired.asm"
        include "fast/look_up.asm"
        include "fast/look_up_paired.asm"
        include "fast/search.asm"
        include "fast/parts.asm"
        include "fast/halves.asm"
        include "fast/fours.asm"
        include "fast/divisors.asm"
        include "fast/undo_terms.asm"
        include "fast/undo_factors.asm"
        include "fast/best.asm"
        include "fast/publish.asm"
        include "fast/explain.asm"
        include "fast/work_areas.asm"
