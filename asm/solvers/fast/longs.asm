; One step of an answer, on longs. The replay and publish share it.

; In:       C:DE and B:HL = two longs, A = an operation; the second factor is below 65536
; Out:      C:DE = the result, or carry unless that is a positive whole long
; Destroys: AF, B, HL
apply:  proc
        local ordered, not_add, not_subtract, not_multiply, result
        cp REVERSED
        jr c,ordered
        sub REVERSED
        call swap_longs
ordered:
        cp '+'
        jr nz,not_add
        add hl,de
        ld a,b
        adc a,c
result: ex de,hl
        ld c,a
        ret
not_add:
        cp '-'
        jr nz,not_subtract
        ex de,hl
        sbc hl,de
        ld a,c
        sbc a,b
        ret c
        ex de,hl
        ld c,a
        or d
        or e
        sub 1
        ret
not_subtract:
        cp '*'
        jr nz,not_multiply
        call multiply_long
        jr result
not_multiply:
        ld a,h
        and 128
        or b
        add a,255
        ret c                           ; only a product is so large, and it divides tile by tile
        call divide_long
        ld a,h
        or l
        add a,255
        ret
        endp

; Exchange C:DE and B:HL.
swap_longs:
        ex de,hl
        push af
        ld a,b
        ld b,c
        ld c,a
        pop af
        ret
