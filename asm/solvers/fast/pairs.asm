; The values of a tile or a pair, which its record holds.

; Fill in a pair's record.
; In:       A = the pair
; Out:      DE = its bound
; Destroys: AF, BC, HL
record_pair: proc
        local no_quotient, quotient_known, difference_known, bounded
        ld d,a                          ; D = the pair
        take_first
        ld l,b
        point_at TILE_VALUE
        ld e,(hl)                       ; the larger tile
        ld l,a
        ld b,(hl)                       ; the smaller
        ld a,e
        call ratio_of_bytes             ; HL = their ratio
        ld a,l
        jr c,no_quotient                ; it is not whole
        cp b                            ; is it the smaller tile?
        jr nz,quotient_known
no_quotient:                            ; or it is only the smaller tile again, as in 9 / 3
        xor a                           ; so the pair has none
quotient_known:
        ld l,d
        point_at PAIR_QUOTIENT
        ld (hl),a
        seek PAIR_QUOTIENT, PAIR_DIFFERENCE
        ld a,e
        sub b                           ; the larger - the smaller
        cp b
        jr nz,difference_known
        xor a                           ; the smaller tile again, as in 50 - 25
difference_known:
        ld (hl),a
        seek PAIR_DIFFERENCE, PAIR_SUM
        ld a,e
        add a,b                         ; at most 200
        ld (hl),a
        push hl                         ; the record
        ld l,b
        ld d,0                          ; DE and L = the factors
        ld c,d                          ; as multiply_word_byte needs
        call multiply_word_byte
        ex de,hl                        ; DE = the product
        pop hl
        seek PAIR_SUM, PRODUCT_LOW
        ld (hl),e
        seek PRODUCT_LOW, PRODUCT_HIGH
        ld (hl),d
        djnz bounded                    ; the product is the bound,
        inc e                           ; unless the smaller tile is 1, and is added
bounded:
        seek PRODUCT_HIGH, BOUND_LOW
        ld (hl),e                       ; DE = the bound
        seek BOUND_LOW, BOUND_HIGH
        ld (hl),d
        seek BOUND_HIGH, BOUND_TOP
        ld (hl),c                       ; zero
        ret
        endp

; The body of a routine that calls another with HL = each value of a tile or a pair:
; its product, sum, difference and quotient, in that order.
; In:       A = the tile or the pair
; Destroys: AF, DE, HL, and what the routine does
each_value macro routine
        local next_byte
        ld l,a
        load_product
        seek PRODUCT_LOW, PAIR_SUM
        ld a,(hl)                       ; the sum
        ex de,hl                        ; HL = the product, DE = the address of the sum
        or a                            ; zero for a tile
        jp z,routine                    ; a tile has only that value
        push de                         ; the place in the record
        scf
        sbc a,l                         ; zero, if the sum is the product + 1
        or h                            ; and the product is a byte
        call nz,routine                 ; or else the product is an idle * 1
        pop hl
next_byte:                              ; HL = the address of the sum, difference or quotient
        push hl                         ; the place in the record
        ld l,(hl)
        xor a
        ld h,a                          ; HL = the value
        or l
        call nz,routine                 ; a zero is no value
        pop hl
        inc l                           ; the next field
        ld a,l
        and FIRST_TILE - 1              ; zero at the next record
        jr nz,next_byte                 ; the quotient is the last
        ret
        endm

; The same as a routine, for callers that are in less of a hurry.
; In:       A = the tile or the pair, HL = the routine, which must not call this with another
; Destroys: AF, DE, HL, and what the routine does
for_each_value:
        ld (value_user + 1),hl          ; the operand of its jump
        each_value value_user
value_user:
        jp 0
