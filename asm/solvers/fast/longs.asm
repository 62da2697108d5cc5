; One step of an answer, on longs. `found` and `publish` share it.

; In:       C:DE and B:HL = two longs, A = an operation; a second factor is below 65536
; Out:      C:DE = the result, or carry unless that is a positive whole long
; Destroys: AF, B, HL
apply:  proc
        local ordered, not_add, not_subtract, not_multiply, result
        cp REVERSED                     ; carry unless the operand comes first
        jr c,ordered                    ; the operand comes second
        sub REVERSED                    ; the plain operator
        call swap_longs                 ; the operand goes first
ordered:                                ; C:DE comes first, and A = the operator
        cp '+'
        jr nz,not_add
        add hl,de                       ; the low words
        ld a,b
        adc a,c                         ; A:HL = the sum, with a carry past 24 bits
result: ex de,hl                        ; from A:HL, keeping the carry
        ld c,a                          ; C:DE = the result
        ret
not_add:
        cp '-'
        jr nz,not_subtract
        ex de,hl                        ; HL = the first number's low word
        sbc hl,de                       ; the comparison left no carry
        ld a,c
        sbc a,b                         ; the top bytes
        ret c                           ; negative
        ex de,hl
        ld c,a                          ; C:DE = the difference
        or d
        or e                            ; zero if all three bytes are
        sub 1                           ; carry for zero
        ret
not_subtract:
        cp '*'
        jr nz,not_multiply
        call multiply_long              ; A:HL = the product, with the same carry
        jr result                       ; as for a sum
not_multiply:
        ld a,h
        and 128                         ; bit 15 of the divisor,
        or b                            ; or any of its top byte
        add a,255
        ret c                           ; only a product is so large, and it divides tile by tile
        call divide_long                ; C:DE = the quotient, HL = the remainder
        ld a,h
        or l                            ; zero if it is exact
        add a,255                       ; carry for a remainder
        ret
        endp

; Order C:DE and B:HL so that C:DE is the larger.
; Out:      carry if they have changed places
; Destroys: AF
larger_first:
        ld a,e
        sub l                           ; subtract the low bytes,
        ld a,d
        sbc a,h                         ; the high bytes,
        ld a,c
        sbc a,b                         ; and the top bytes, only for the carry
        ret nc                          ; or else on into swap_longs

; Exchange C:DE and B:HL. Every other register and flag is kept.
swap_longs:
        ex de,hl                        ; the low words,
        push af                         ; keep A and the flags
        ld a,b
        ld b,c
        ld c,a                          ; and the top bytes
        pop af
        ret
