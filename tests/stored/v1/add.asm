        org 32768
add_up: ld a,(small)
        add a,h
        add a,BIAS
        rept PAD + WAIT
        nop
        endm
        ret
        include "data.asm"
        db STEP
