        org 32768
fill:   ld hl,16384
        xor a
next:   ld (hl),a
        inc hl
        djnz next
        ret
