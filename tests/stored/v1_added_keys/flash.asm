        org 32768
        ei
main:   call rest
        ld a,127
        in a,(254)
        rra
        jr c,main
        ld hl,22528
        inc (hl)
        jr main
rest:   halt
        ret
