; One step of an answer, on longs. `found` and `publish` share it.

; In:       C:DE and B:HL = two longs, A = an operation; a second factor is below 65536
; Out:      C:DE = the result, or carry unless that is a positive whole long
; Destroys: AF, B, HL
apply:  proc
        local ordered, not_add, not_subtract, not_multiply, result
        cp REVERSED
        jr c,ordered                    ; the operand comes second
        sub REVERSED
        call swap_longs
ordered:                                ; C:DE comes first, and A = the operator
        cp '+'
        jr nz,not_add
        add hl,de
        ld a,b
        adc a,c                         ; A:HL = the sum, with a carry past 24 bits
result: ex de,hl                        ; from A:HL, keeping the carry
        ld c,a
        ret
not_add:
        cp '-'
        jr nz,not_subtract
        ex de,hl
        sbc hl,de                       ; the comparison left no carry
        ld a,c
        sbc a,b
        ret c                           ; negative
        ex de,hl
        ld c,a
        or d
        or e
        sub 1                           ; carry for zero
        ret
not_subtract:
        cp '*'
        jr nz,not_multiply
        call multiply_long              ; A:HL = the product, with the same carry
        jr result
not_multiply:
        ld a,h
        and 128
        or b
        add a,255
        ret c                           ; only a product is so large, and it divides tile by tile
        call divide_long                ; C:DE = the quotient, HL = the remainder
        ld a,h
        or l
        add a,255                       ; carry for a remainder
        ret
        endp

; Order C:DE and B:HL so that C:DE is the larger.
; Out:      carry if they have changed places
; Destroys: AF
larger_first:
        ld a,e
        sub l
        ld a,d
        sbc a,h
        ld a,c
        sbc a,b
        ret nc                          ; or else on into swap_longs

; Exchange C:DE and B:HL. Every other register and flag is kept.
swap_longs:
        ex de,hl                        ; the low words,
        push af
        ld a,b
        ld b,c
        ld c,a                          ; and the top bytes
        pop af
        ret
