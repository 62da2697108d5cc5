; The tiny solver: work backward from the target, with no tables. See asm/solvers/tiny.md.
; A new prune rule goes in tiny/rules.asm.

        include "common/default.asm"

; The rules: 1 is on and 0 is off. Choose with pasmo's --equ, as in --equ OPT_RUNS=0.
        default OPT_REACH, 1
        default OPT_TWINS, 1
        default OPT_ONES, 1
        default OPT_HALVES, 1
        default OPT_KINDS, 1
        default OPT_RUNS, 1

        default ORIGIN, 32768

SPARE_FRAMES    equ 8                   ; the clock is checked whenever two tiles are joined

        org ORIGIN

        include "common/block.asm"
        include "common/clock.asm"
        include "common/entry.asm"
        include "tiny/state.asm"
        include "tiny/search.asm"

; Each of these four runs on into the next.
        include "tiny/parts.asm"
        include "tiny/rules.asm"
        include "tiny/undo.asm"
        include "tiny/ask.asm"

        include "tiny/pairs.asm"
        include "tiny/best.asm"
        include "tiny/arithmetic.asm"
        include "tiny/window.asm"

solver_end:
