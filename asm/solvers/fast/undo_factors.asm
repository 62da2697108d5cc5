; Undo a last * or /. Every routine here has this contract:
; In:       A:DE = low, BC = slack, HL = the operand, below 32768
; Out:      A:DE and BC = the window that the rest must hit, or carry if that is empty
; Destroys: HL

; rest * operand. Dividing low - 1 gives the new low - 1, and its remainder tells how many
; multiples of the operand the window holds. This is the solver's busiest path, so the usual
; case is written out here: 16 bits by 7, with a slack of one byte.
undo_multiply: proc
        local any_parity, high_divided, wide, not_above, long, no_borrow, no_carry, scaled, empty
        or a
        jp nz,long                      ; low has a top byte
        ld a,l
        and 128                         ; bit 7 of the operand,
        or h                            ; its high byte,
        or b                            ; or the slack's
        jr nz,wide                      ; the operand is 128 or more, or the slack 256
        or c                            ; is there any slack?
        jr nz,any_parity
        ld a,l
        need_zero_bits                  ; the window is one value, which must divide
any_parity:
        dec de                          ; low - 1
        ld a,d                          ; A:E = low - 1
        ld d,h                          ; D = the quotient's high byte: 0 so far
        cp l                            ; carry if the high byte is below the operand
        jr c,high_divided               ; so it stays 0
        sub l
        inc d                           ; a quotient of one bit is the next commonest
        cp l
        jr c,high_divided
        add a,l                         ; the high byte again
        call divide_bytes
high_divided:
        divide_bits 8                   ; A = the remainder
        rl e                            ; E = the quotient's low byte, inverted
        sub l                           ; with its carry, minus the way up to a multiple,
        adc a,c                         ; which comes off the slack
        ccf                             ; carry if the slack does not go so far
        ret c                           ; the window holds no multiple
        ld c,a                          ; the slack past that multiple
        ld a,e
        cpl                             ; the quotient's low byte
        ld e,a
        inc de                          ; the new low
        ld a,c
        ld bc,0                         ; mostly it is the only multiple
        cp l                            ; carry unless another multiple fits
        jr c,scaled
        sub l
        inc c                           ; one more fits,
        cp l
        jr c,scaled                     ; and no third
        add a,l
        push de
        call divide_bytes               ; D = how many more fit
        ld c,d                          ; the new slack
        ld b,0
        pop de
scaled: xor a                           ; no top byte, and no carry
        ret

wide:   push hl                         ; the operand
        sbc hl,de                       ; how far the operand lies above low
        jr c,not_above                  ; it is below low
        scf
        sbc hl,bc                       ; no carry if that is more than the slack
        jr nc,empty                     ; it is above high too, as a pair's product often is
not_above:
        pop hl
        xor a                           ; low's top byte
long:   push bc                         ; the slack
        push hl                         ; the operand
        ld c,a                          ; C:DE = low
        ld a,d
        or e                            ; a zero word borrows from the top byte
        jr nz,no_borrow
        dec c
no_borrow:
        dec de                          ; low - 1
        call divide_long                ; C:DE = the new low - 1, HL = the remainder
        inc de                          ; the new low
        ld a,d
        or e                            ; which leaves no carry
        jr nz,no_carry
        inc c                           ; the carry into its top byte
no_carry:
        ld a,c                          ; A:DE = the new low
        pop bc                          ; the operand
        sbc hl,bc                       ; with its carry, minus the way up to a multiple
        ex de,hl                        ; DE = that way
        ex (sp),hl                      ; HL = the slack; the new low waits on the stack
        inc h                           ; zero for ENDLESS
        jr z,endless                    ; an ENDLESS slack stays so
        dec h
        adc hl,de                       ; the slack past that multiple
        jr nc,empty                     ; the window holds no multiple
        ld d,b                          ; DE = the operand
        ld e,c
        push af
        call divide                     ; BC = how many more multiples fit
        pop af
        pop de                          ; the new low
        or a                            ; no carry
        ret
empty:  pop de                          ; drop what waits on the stack
        scf
        ret
        endp

; The way out of a routine here whose slack has overflowed.
; In:       A = the new low's top byte, and its other two on the stack
endless:
        ld bc,ENDLESS * 256 + 255       ; the widest slack
        pop de                          ; the new low
        or a                            ; no carry
        ret

; rest / operand, so low and the slack are multiplied. Not every value in this window
; divides: `found` finds out.
undo_divide: proc
        local multiplied, long, next_bit, added, wide, scaled
        push bc                         ; the slack
        push hl                         ; the operand
        ld c,a                          ; C:DE = low
        or h
        jr nz,long                      ; more than a word by a byte
        call multiply_word_byte         ; the usual case
multiplied:                             ; A:HL = the new low
        pop de                          ; the operand
        pop bc                          ; the slack
        ret c                           ; past 24 bits
        push hl                         ; the new low
        inc b
        djnz wide                       ; the slack has a high byte
        ld h,b                          ; Russian multiplication: HL = the new slack so far
        ld l,b
next_bit:
        srl c                           ; halve the old slack
        jr nc,added                     ; it was even
        add hl,de                       ; this keeps Z, which says that no bits are left
        jr c,endless                    ; past 16 bits
added:  jr z,scaled                     ; no bits are left
        sla e                           ; double the operand
        rl d
        jr nc,next_bit
        jr endless                      ; the operand is past 16 bits, and bits remain

long:   call multiply_long              ; A:HL = the new low
        jr multiplied

wide:   push af                         ; the new low's top byte
        ld h,b
        ld l,c                          ; HL = the slack
        ld c,0                          ; C:DE = the operand
        call multiply_long              ; A:HL = the new slack
        pop bc                          ; B = the new low's top byte
        ld c,a                          ; C = the new slack's
        ld a,b
        jr c,endless                    ; past 24 bits
        inc c
        dec c
        jr nz,endless                   ; it does not fit in a word
scaled: ld b,h                          ; the new slack
        ld c,l
        pop de                          ; the new low
        ret
        endp

; operand / rest, so the rest is from operand / high, rounded up, to operand / low.
undo_divide_into: proc
        local high_known
        add a,255                       ; carry unless the top byte is zero
        ret c                           ; low has a top byte, so it is above any operand
        sbc hl,de
        ret c                           ; the operand is below low
        add hl,de                       ; the operand again
        push hl                         ; the operand,
        push de                         ; and low, for the second division
        ex de,hl
        add hl,bc                       ; low + the slack
        ex de,hl                        ; DE = high
        jr nc,high_known                ; it fits in a word
        ld d,255                        ; any divisor above the operand does as well
high_known:
        dec hl
        call divide                     ; (operand - 1) / high
        inc bc                          ; and 1 more is the new low
        pop de                          ; low
        pop hl                          ; the operand
        push bc                         ; the new low
        call divide                     ; operand / low is the new high
        ld h,b
        ld l,c                          ; HL = the new high
        pop de                          ; DE = the new low
        xor a                           ; its top byte
        sbc hl,de                       ; the new slack, or carry
        ld b,h
        ld c,l
        ret
        endp
