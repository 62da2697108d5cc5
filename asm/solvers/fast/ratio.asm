; The larger of two numbers divided by the smaller, if that is whole. A 1 divides nothing:
; the step would be idle.

; Return with carry if L ends in more zero bits than E, and so cannot divide it.
; In:       A = L
; Destroys: AF
need_zero_bits macro
        dec a                           ; the zero bits at L's end become ones
        and e                           ; the dividend's bits in those places
        or l
        sub l                           ; what is left is E's share of those bits
        add a,255                       ; carry unless that is zero
        ret c
        endm

; In:       DE = a word, B = a byte
; Out:      HL = their ratio, or carry if they have none
; Destroys: AF, C
ratio:  proc
        local wide_divisor, divided
        ld a,d
        or a                            ; has the word a high byte?
        ld a,e
        jr z,ratio_of_bytes             ; the word is a byte too
        ld a,b
        cp 2                            ; carry for 0 and 1
        ret c                           ; 0 and 1 divide nothing
        ld l,a                          ; L = the divisor
        need_zero_bits
        push bc                         ; the caller's byte
        push de                         ; and word
        ld c,0                          ; C:DE = the dividend
        bit 7,l                         ; is the divisor 128 or more?
        jr nz,wide_divisor              ; divide_long_byte takes 7 bits at most
        call divide_long_byte
divided:                                ; DE = the quotient, A = the remainder
        ex de,hl                        ; HL = the quotient
        pop de
        pop bc
        add a,255                       ; carry unless it is zero
        ret
wide_divisor:
        ld h,c                          ; HL = the divisor
        call divide_long
        ld a,l                          ; the remainder is a byte
        jr divided
        endp

; A quotient that has to be whole can be found from its lowest bit up: once the divisor is
; odd, that bit is the dividend's. It ends as soon as the dividend is used up or overdrawn.
; In:       A and B = two bytes
; Out:      HL = their ratio, or carry if they have none
; Destroys: AF, C
ratio_of_bytes: proc
        local ordered, halve_both, odd_divisor, none
        ld c,b
        cp b                            ; which is the larger?
        jr nc,ordered
        ld c,a                          ; B is the larger
        ld a,b
ordered:                                ; A = the larger, C = the smaller
        srl c                           ; halve the smaller
        jr z,none                       ; the smaller is 0 or 1
        jr c,odd_divisor                ; it was odd
halve_both:
        rra                             ; it was even, so halve the larger too
        ret c                           ; an even number cannot divide an odd one
        srl c
        jr nc,halve_both                ; until the divisor is odd
odd_divisor:                            ; C = half the odd divisor, rounded down
        ld hl,0                         ; the quotient so far
        or a
quotient_bit defl 0
        rept 7                          ; the divisor was 2 or more, so the ratio is below 128
        rra                             ; halve the dividend; carry if it was odd
        jr nc,$ + 7                     ; an even dividend is only halved
        set quotient_bit,l              ; an odd one gives a 1 in the quotient
        sub c                           ; A = (the dividend - the divisor) / 2
        ret c                           ; overdrawn
        ret z                           ; used up: the ratio is whole
quotient_bit defl quotient_bit + 1
        endm
none:   scf                             ; they have no ratio
        ret
        endp
