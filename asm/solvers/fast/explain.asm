; Find the steps by which a set makes a value: a part, one of its values and an operator
; that lead back to a value of the other tiles.

; An operator that goes back from a value, then the one that leads to the value: if it
; is not below the operand, and if it is.
inverses:       db "-+-", "+--", "/*/", "*//", 0
INVERSE_SIZE    equ 3

; Write the steps by which a tile, a pair, a triple or two pairs make one of their values.
; In:       A = the set, C:DE = the value
; Destroys: AF, B, HL
explain: proc
        local next_part
        ld l,a
        dec a
        and l                           ; zero if the set has one bit
        ret z                           ; a tile needs no steps
        ld a,l
        ld (explained_set),a            ; the tiles,
        ld (explained),de               ; and the value that they make
        ld a,c
        ld (explained + 2),a
        ld (explain_stack),sp           ; for way_back to come back to
        ld hl,tile_sets - 1             ; the pairs follow the tiles
next_part:
        inc hl                          ; HL = the address of a candidate part
        ld a,(explained_set)
        ld b,a
        or (hl)
        cp b                            ; equal if the part adds no tile
        jr nz,next_part                 ; the part is not in the set
        xor (hl)                        ; the other tiles
        take_first
        take_first
        jr nz,next_part                 ; they are more than a pair
        push hl
        ld a,(hl)
        ld (explained_part),a           ; for way_back
        ld hl,way_back
        call for_each_value             ; it returns only if none of them leads back
        pop hl
        jr next_part                    ; some part must do
        endp

; Try each operator with one operand. If one leads back to a value of the other tiles,
; write all the steps, and return from explain.
; In:       HL = the operand
; Destroys: AF, BC, DE, HL
way_back: proc
        local next_inverse, no_way, found_way, not_below
        ld (explained_operand),hl       ; for load_explained
        ld hl,inverses
next_inverse:
        ld a,(hl)                       ; HL = an inverse
        or a
        ret z                           ; the zero at the end
        push hl
        push af
        call load_explained             ; the larger first
        pop af                          ; the operator that goes back
        call apply                      ; C:DE = what the others would have to make
        jr c,no_way                     ; not a legal step
        call others_make
        jr z,found_way                  ; the other tiles make it
no_way: pop hl                          ; the inverse again
        rept INVERSE_SIZE
        inc hl                          ; on to the next inverse
        endm
        jr next_inverse

found_way:
        pop hl                          ; the inverse that worked
        ld sp,(explain_stack)           ; leave the loops
        push de                         ; the value of the others, which is a word
        push hl
        call load_explained             ; only for its carry
        pop hl
        inc hl                          ; its second character,
        jr nc,not_below
        inc hl                          ; or else its third
not_below:
        pop de                          ; the value of the others
        ld b,(hl)                       ; the operator that leads to the value
        push bc
        ld hl,(explained_operand)       ; the calls below overwrite these
        push hl                         ; the operand
        ld hl,(explained_set)           ; and H = explained_part
        push hl
        ld a,l
        xor h                           ; the other tiles
        ld c,0
        call explain                    ; the steps of the others come first
        pop af                          ; the part
        pop hl                          ; the operand
        push de                         ; the value of the others
        ex de,hl
        call explain                    ; C:DE = the operand
        pop hl                          ; the value of the others
        pop af                          ; the operator
        ld b,c                          ; B:HL = the value of the others
        jp write_step                   ; and last the step that joins them
        endp

; Out:      C:DE and B:HL = the value that is being explained and the operand, the larger
;           first; carry if that is the operand
; Destroys: AF
load_explained:
        ld de,(explained)
        ld bc,(explained + 2)           ; into C
        ld hl,(explained_operand)
        ld b,0                          ; an operand here is a word
        jp larger_first

; In:       C:DE = a value, not zero
; Out:      Z if the tile or the pair beside explained_part makes it
; Destroys: AF, B, HL
others_make: proc
        local not_product
        ld a,c
        or a
        ret nz                          ; a pair makes no long
        ld hl,(explained_set)           ; and H = explained_part
        ld a,l
        xor h
        ld l,a                          ; the other tiles
        point_at PRODUCT_HIGH
        ld a,(hl)
        seek PRODUCT_HIGH, PRODUCT_LOW
        cp d                            ; the high bytes,
        jr nz,not_product
        ld a,(hl)
        cp e                            ; and the low bytes
        ret z                           ; their product, or the one tile
not_product:
        seek PRODUCT_LOW, PAIR_SUM
        ld a,(hl)
        cp 1                            ; carry for a zero
        sbc a,a                         ; all ones for a tile, which has no sum
        or d                            ; or a high byte of the value
        ret nz                          ; the other values are a pair's, and are bytes
        ld a,e
        cp (hl)                         ; their sum,
        ret z
        seek PAIR_SUM, PAIR_DIFFERENCE
        cp (hl)                         ; their difference,
        ret z
        seek PAIR_DIFFERENCE, PAIR_QUOTIENT
        cp (hl)                         ; or their quotient
        ret
        endp
