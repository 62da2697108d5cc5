; The classic solver: combine pairs of numbers, depth first. See asm/solvers/classic.md.

        include "classic/options.asm"

        default ORIGIN, 32768
        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "classic/trail.asm"
        include "classic/best.asm"
        include "classic/operations.asm"
        include "classic/levels.asm"
        include "classic/search.asm"
        include "classic/publish.asm"

        if OPT_MULTIPLY = MULTIPLY_RUSSIAN
        include "../arithmetic/multiply.asm"
        else
        include "../arithmetic/multiply_repeated.asm"
        endif
        if OPT_DIVIDE = DIVIDE_BINARY
        include "../arithmetic/divide.asm"
        else
        include "../arithmetic/divide_repeated.asm"
        endif

solver_end:
