; Counts in HL how often it looks at the keyboard before Z goes down.
        org 32768
wait:   ld hl,0
again:  inc hl
        ld a,0xFE
        in a,(254)
        and 2
        jr nz,again
        ret
