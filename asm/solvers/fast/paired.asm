; List what the rest's four tiles make as two pairs. The forms that are left out are also
; made by a tile and a triple.
;
; A product such as (a + b)(c + d) needs no multiplication: it is (ac + bd) + (ad + bc).
; So each of the three splits keeps the sum and the difference of its pairs' products in
; `crossed`, and any two splits give the four such products of the third.
;
; Neither list is in order. While they are being made, DE' is the end of the small one,
; which runs downward, and HL' of the large one.

PAIRED_FORMS    equ 60
LARGE_FORMS     equ 39                  ; the most past 255: never both ab/(c+d) and cd/(a+b)

; paired_floor says which windows the lists are good for. The higher, the fewer divisions.
EVERY_VALUE     equ 0
PAST_SMALL_FORMS equ 1                  ; those above 100
LARGE_VALUES    equ 128                 ; those above 255; its bit is tested by rotation
NOT_LISTED      equ 255

CROSSED_SUM     equ 0                   ; the offsets of a split's two words
CROSSED_DIFFERENCE equ 2
CROSSED_SIZE    equ 4

; In:       HL = a value; a zero is passed over
; Destroys: AF
list_paired_value macro
        local small, listed
        ld a,h                          ; its high byte
        or a
        jr z,small                      ; it is below 256
        exx                             ; the ends of the lists
        ld (hl),a                       ; the high byte comes first
        inc l
        exx
        ld a,l
        exx
        ld (hl),a                       ; and then the low byte
        inc l
        exx
        jr listed
small:  or l                            ; zero if the value is
        jr z,listed                     ; a zero would end the list
        exx
        ld (de),a                       ; append it
        dec e                           ; the small list grows downward
        exx
listed:
        endm

; List one split, and keep its two words in `crossed`.
; In:       B = one of its pairs
; Destroys: AF, BC, DE, HL
split macro number
        call join_split
        ld (crossed + number * CROSSED_SIZE + CROSSED_SUM),hl ; the sum of the pairs' products,
        ld (crossed + number * CROSSED_SIZE + CROSSED_DIFFERENCE),de ; and their difference
        endm

; List the sum and the difference of two splits' words.
; Destroys: AF, DE, HL
cross macro word, first_split, second_split
        ld hl,(crossed + first_split * CROSSED_SIZE + word)
        ld de,(crossed + second_split * CROSSED_SIZE + word)
        call list_both_ways             ; two products of the third split
        endm

; Empty the lists for a new rest, and work out the most that its pairs make: the sum of the
; first and last tiles times the sum of the middle two.
; Destroys: AF, BC, DE, HL
clear_paired:
        if OPT_PAIRED
        ld a,NOT_LISTED
        ld (paired_floor),a             ; the next window lists them
        endif
        ld a,(rest)
        ld d,a                          ; D = the rest
        take_first
        take_first
        ld e,b                          ; the second tile
        take_first
        ld a,b
        or e                            ; and the third
        ld l,a
        xor d                           ; A = the first and the last
        point_at PAIR_SUM
        ld e,(hl)                       ; E = the sum of the middle two
        ld l,a
        point_at PAIR_SUM
        ld l,(hl)                       ; L = that of the others
        ld d,0
        ld c,d
        call multiply_word_byte         ; their product
        ld (paired_ceiling),hl
        ret

; In:       paired_floor = LARGE_VALUES if the small list is not needed
; Destroys: AF, HL, DE', HL'
list_paired:
        push bc                         ; the window that is waiting for the lists
        push de
        exx
        ld de,paired_small              ; both lists are empty
        ld hl,paired_large
        exx
        ld a,(rest)
        take_first
        ld d,b                          ; the first tile is paired with each of the others
        take_first
        ld e,b                          ; the second
        take_first                      ; B = the third, A = the fourth
        or d                            ; the first tile with the fourth,
        push af                         ; the first and the fourth
        ld a,b
        or d                            ; with the third,
        push af                         ; the first and the third
        ld a,e
        or d                            ; and with the second
        ld b,a                          ; the first and the second
        split 0
        pop bc                          ; B = the first and the third
        split 1
        pop bc                          ; B = the first and the fourth
        split 2
        cross CROSSED_SUM, 0, 1
        cross CROSSED_SUM, 0, 2
        cross CROSSED_SUM, 1, 2
        cross CROSSED_DIFFERENCE, 0, 1
        cross CROSSED_DIFFERENCE, 0, 2
        cross CROSSED_DIFFERENCE, 1, 2
        exx
        xor a
        ld (de),a                       ; end the small list
        ld (paired_end),hl              ; look_up_paired ends the large one
        exx
        pop de                          ; the window
        pop bc
        ret

; List all but the products of one split.
; In:       B = one of its pairs
; Out:      HL and DE = the sum and the difference of the pairs' products
; Destroys: AF, BC
join_split:
        ld a,(rest)
        xor b                           ; the rest without that pair
        ld c,a                          ; the other pair
        if OPT_PAIRED
        ld a,(paired_floor)
        or a
        call z,join_small_forms         ; EVERY_VALUE
        else
        call join_small_forms
        endif
        call join_product               ; DE = the first pair's product
        push de                         ; the first product
        ld a,b                          ; now the other way round
        ld b,c
        ld c,a
        call join_product               ; DE = the second pair's product
        pop hl                          ; on into list_both_ways

; In:       HL and DE = two words
; Out:      DE = their difference and HL = their sum, both listed in that order
; Destroys: AF
list_both_ways: proc
        local ordered
        or a
        sbc hl,de                       ; HL - DE
        jr nc,ordered                   ; it is not negative
        add hl,de                       ; DE was the larger, so start again
        ex de,hl
        or a
        sbc hl,de                       ; now it is positive
ordered:                                ; HL = the difference, DE = the smaller
        list_paired_value
        ex de,hl                        ; DE = the difference
        add hl,hl                       ; the sum is the difference and twice the smaller
        add hl,de                       ; HL = the sum
        endp                            ; on into list_paired_word

; In:       HL = a value; a zero is passed over
; Destroys: AF
list_paired_word:
        list_paired_value
        ret

; List one pair's product divided by the other's sum and difference, and minus and plus
; its quotient.
; In:       B and C = the pairs
; Out:      DE = the product of B
; Destroys: AF, HL
join_product: proc
        local wanted, divide_by, divide
        ld l,b
        load_product
        if OPT_PAIRED
        ld a,e
        and 128
        or d                            ; zero if the product is below 128
        jr nz,wanted
        ld a,(paired_floor)
        rla                             ; carry for LARGE_VALUES
        ret c                           ; below 128, as any quotient is: nothing large comes of it
        endif
wanted: ld l,c                          ; the other pair
        point_at PAIR_SUM
        call divide_by                  ; product / sum
        seek PAIR_SUM, PAIR_DIFFERENCE
        call divide_by                  ; product / difference
        seek PAIR_DIFFERENCE, PAIR_QUOTIENT
        ld a,(hl)                       ; its quotient
        or a
        ret z                           ; the other pair has no quotient
        push de                         ; the product
        ld l,a
        ld h,0                          ; HL = the quotient
        call list_both_ways             ; product - and + quotient
        pop de
        ret

divide_by:                              ; HL = the divisor's address
        if OPT_PAIRED
        ld a,d
        cp (hl)                         ; the product's high byte against the divisor
        jr nc,divide                    ; the quotient would be 256 or more
        ld a,(paired_floor)
        rla                             ; carry for LARGE_VALUES
        ret c                           ; LARGE_VALUES
        endif
divide: push bc                         ; the pairs
        push hl
        ld b,(hl)                       ; B = the divisor
        call ratio
        call nc,list_paired_word        ; it is whole
        pop hl
        pop bc
        ret
        endp

; List the forms that are always small: the ratios of the pairs' sums and differences, and
; the difference and the sum of their quotients.
; In:       B and C = the pairs
; Destroys: AF, DE, HL
join_small_forms: proc
        local divide_both, done
        push bc                         ; the pairs
        ld l,b                          ; the first pair
        point_at PAIR_SUM
        ld d,(hl)                       ; D = the first pair's sum
        seek PAIR_SUM, PAIR_DIFFERENCE
        ld e,(hl)                       ; E = its difference
        seek PAIR_DIFFERENCE, PAIR_QUOTIENT
        ld a,(hl)
        push af                         ; its quotient
        ld l,c                          ; the second pair
        point_at PAIR_SUM
        call divide_both                ; with its sum,
        seek PAIR_SUM, PAIR_DIFFERENCE
        call divide_both                ; and with its difference
        seek PAIR_DIFFERENCE, PAIR_QUOTIENT
        pop de                          ; into D
        ld a,(hl)                       ; its quotient
        or a
        jr z,done                       ; the second pair has no quotient
        ld l,a
        xor a
        ld h,a                          ; HL = the second pair's quotient
        ld e,d
        ld d,a                          ; DE = the first's
        or e                            ; zero if the first pair has none
        call nz,list_both_ways
done:   pop bc
        ret

divide_both:                            ; D and E, each with the byte at HL
        push hl
        ld b,(hl)                       ; B = that byte
        ld a,d
        call ratio_of_bytes
        call nc,list_paired_word        ; with the first pair's sum
        ld a,e
        call ratio_of_bytes
        call nc,list_paired_word        ; with its difference
        pop hl
        ret
        endp
