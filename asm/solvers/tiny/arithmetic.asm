; Arithmetic on 24-bit numbers, in few bytes. Unless a routine says otherwise:
; In:       A:HL and C:DE = the operands, from 1 up
; Out:      A:HL = the result, with carry if the true one is not a positive whole number that fits
; Destroys: B, C:DE, C':DE'

; One step, with the larger operand first.
; In:       B = the operator in ASCII; bit 7 is ignored
calculate:
        call order                      ; so that "-" and "/" can be legal
        bit 2,b
        jr nz,lower                     ; "-" or "/"
        bit 0,b
        jr nz,sum                       ; "+"; or "*", on into multiply_ordered

; Multiply 24 bits by 8, or 16 bits by 16. A product that does not fit comes out as the largest
; number.
multiply_ordered:
        ld c,a
        ex de,hl                        ; C:DE is multiplied by HL
        ld b,l
        inc h                           ; test the high byte
        dec h
        jr z,multiply_byte              ; it is nearly always zero
        push hl
        push de
        xor a                           ; A:HL is the product, and starts at zero
        ld h,a
        ld l,a
        cp b
        call nz,halve_multiplier        ; by the low byte, unless that is zero
        pop de
        pop bc                          ; B is the high byte
        ld c,d                          ; then add 256 times the larger, by the high byte
        ld d,e
        ld e,0
        jr halve_multiplier             ; which adds to A:HL

; Russian multiplication: halve B and double C:DE, and add C:DE whenever B is odd.
; In:       C:DE and B = the operands
multiply_byte: proc
        local odd, double
        xor a                           ; A:HL is the product, and starts at zero
        ld h,a
        ld l,a
        jr halve_multiplier
odd:    add hl,de                       ; add the doubled operand
        adc a,c
        jr c,saturate                   ; the product does not fit
double: sla e                           ; double C:DE
        rl d
        rl c
        jr c,saturate                   ; it does not fit, and is still to be added
halve_multiplier:
        srl b                           ; the carry is the bit that is dropped
        jr nc,double                    ; it was even
        jr nz,odd                       ; or it was the top bit: on into sum
        endp

; A sum that does not fit comes out as the largest number. It keeps BC and DE.
sum:    add hl,de
        adc a,c
        ret nc                          ; it fits
saturate:                               ; the carry is set: give the largest number
        sbc a,a                         ; 255
        ld h,a
        ld l,a
        ret

; The end of calculate, for "-" and "/".
lower:  bit 1,b
        jr nz,divide                    ; "/", or on into subtract

; A result below 1 comes out as 1. It keeps BC and DE.
subtract:
        scf                             ; one too many, so that zero borrows too
        sbc hl,de
        sbc a,c
        jr nc,add_one                   ; it is positive: give that one back
        ld hl,1                         ; the carry stays set
        ld a,h
        ret

; The quotient, rounded up. The carry means nothing.
divide_up:
        call divide
        ret nc                          ; it is exact
add_one:
        inc l                           ; these keep the carry
        ret nz
        inc h
        ret nz
        inc a
        ret

; One operand must fit in 16 bits. A product that does not fit comes out as the largest number.
        if OPT_KINDS                    ; that rule keeps a divisor small enough
multiply equ multiply_ordered
        else
multiply:
        call order
        inc d                           ; test the smaller's high byte
        dec d
        jr z,multiply_ordered
        add a,255
        jr c,saturate                   ; over 16 bits by over 8
        inc a                           ; undo the test, which took 1 from the top byte
        jr multiply_ordered
        endif

; Binary division.
; Out:      A:HL = the quotient, rounded down; carry if there is a remainder
divide: proc
        local each_bit, fits, next_bit
        ld b,a
        or c
        or d                            ; test the dividend's top byte, and the divisor's top two
        ld a,b
        jr nz,divide_wide               ; most divisions are of 16 bits by 8, which is far quicker
        ld b,16                         ; B counts the bits
        ld a,h
        cp e                            ; does the divisor go into the high byte?
        ld a,c                          ; A is the remainder, and starts at zero
        jr nc,each_bit
        ld a,h                          ; the quotient has only 8 bits
        ld h,l                          ; so start with the high byte as the remainder
        ld l,c
        ld b,8
each_bit:
        add hl,hl                       ; bring down a bit, and make room for one of the quotient
        rla
        jr c,fits                       ; the remainder has 9 bits
        cp e
        jr c,next_bit                   ; the divisor does not go
fits:   sub e
        inc l                           ; a bit of the quotient
next_bit:
        djnz each_bit
        add a,255                       ; carry if there is a remainder
        ld a,c                          ; the quotient's top byte is zero
        ret
        endp

; The same for any operands: double the divisor until it passes the dividend, then halve it
; back, and take a bit of the quotient each time.
divide_wide: proc
        local double, halve, fits
        exx
        ld de,0                         ; C':DE' collects the quotient
        ld c,e
        exx
        ld b,0                          ; counts the doublings
double: inc b
        sla e                           ; double the divisor
        rl d
        rl c
        jr c,halve                      ; it has passed 24 bits
        sbc hl,de                       ; compare
        sbc a,c
        add hl,de                       ; and undo that
        adc a,c
        jr nc,double                    ; it is not yet above the dividend
        or a                            ; no 25th bit
halve:  rr c                            ; the first carry is the divisor's 25th bit
        rr d
        rr e
        sbc hl,de                       ; try to take it away
        sbc a,c
        jr nc,fits
        add hl,de                       ; it does not go: put it back, which carries
        adc a,c
fits:   ccf                             ; carry if it went
        exx
        rl e                            ; a bit of the quotient
        rl d
        rl c
        exx
        djnz halve                      ; back to the divisor itself
        or h                            ; what is left is the remainder
        or l
        add a,255                       ; carry if it is not zero
        exx
        push de                         ; fetch the quotient
        ld a,c
        exx
        pop hl
        ret
        endp

; Out:      A:HL = the larger, C:DE = the smaller; carry if they were exchanged. It keeps B.
order:  or a
        sbc hl,de                       ; compare
        sbc a,c
        add hl,de                       ; and undo that
        adc a,c                         ; this carries just if the subtraction borrowed
        ret nc                          ; they are in order; or on into swap

; Exchange A:HL and C:DE. It keeps B and the flags.
swap:   push af
        ld a,c
        ex (sp),hl                      ; H is the old A
        ld c,h
        pop hl                          ; HL is back
        ex de,hl
        ret
