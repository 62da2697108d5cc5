; The descent solver: from the target down to zero, a tile at a time. See asm/solvers/descent.md.

        include "common/default.asm"

        default ORIGIN, 32768

SPARE_FRAMES    equ 2

        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "descent/search.asm"
        include "descent/descend.asm"
        include "descent/publish.asm"
        include "../arithmetic/divide.asm"

solver_end:
