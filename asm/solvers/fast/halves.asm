; Three tiles against three. Each half has its turn as the part, so that neither has to do
; everything: the smaller factor is the operand, and so is the divisor. Terms are tried
; only while the part has the first tile.

LARGEST_SMALLER_FACTOR equ 44           ; 45 * 45 is past any window of the game
LARGE_PRODUCT   equ 120 * 256           ; a huge value less any target is above this

; Put each value of the triple outside the rest to the operations that it may need.
; Destroys: every register
try_half: proc
        local chosen, next_small, offer, large, next_large, product
        ld a,(outside)
        ld (game_link + LINK_PART),a    ; the whole triple is the part
        call representative             ; which is listed
        ld c,MAY_MULTIPLY + MAY_DIVIDE  ; what either half tries
        ld a,(outside)
        and FIRST_TILE                  ; does it have the first tile?
        jr z,chosen                     ; the other half tries the terms
        ld c,MAY_MULTIPLY + MAY_DIVIDE + AS_TERM
chosen:
        if OPT_REACH
        ld de,(game_node + NODE_LOW)
        xor a                           ; A:DE = low
        ld hl,rest_ceiling              ; the other half's
        call within_reach               ; C = the operations that are worth trying
        push bc
        bit 1,c                         ; MAY_DIVIDE
        call nz,limit_divisors          ; they serve the inner node as well
        pop bc
        endif
        ld l,b                          ; the representative
        load_slot
        push de                         ; its slot, for the large list
        ex de,hl
        seek_in_slot SMALL_LIST
next_small:                             ; C = the operations, HL = the value's address
        ld a,(hl)                       ; a small value
        or a
        jr z,large                      ; the zero at the end
        ld e,a
        ld d,0                          ; DE = the operand
        cp LARGEST_SMALLER_FACTOR + 1   ; carry if it is no more than that
        sbc a,a                         ; all ones, if it may be the smaller factor
        or 255 - MAY_MULTIPLY           ; so a larger one may not multiply
        call offer
        dec l                           ; the list runs downward
        jr next_small

large:  pop hl                          ; the slot, at LARGE_LIST
next_large:
        inc l
        ld e,(hl)                       ; the low byte
        inc l
        ld d,(hl)                       ; DE = the next large value
        bit 7,d                         ; set for HUGE
        jr nz,product                   ; HUGE ends the list
        ld a,255 - MAY_MULTIPLY         ; it is not the smaller factor
        call offer
        jr next_large

offer:  and c                           ; A = the operations for the value in DE
        push bc                         ; the half's operations
        push hl                         ; the place in its list
        if OPT_REACH
        ld c,a                          ; this value's operations
        call check_divisor              ; carry if it cannot serve as a divisor
        sbc a,a                         ; all ones, if it is ruled out
        and MAY_DIVIDE
        cpl                             ; all but MAY_DIVIDE, or else all
        and c
        endif
        ld (game_node + NODE_ALLOWED),a
        ex de,hl                        ; HL = the operand
        call nz,try_game_operand        ; unless no operation is left
        pop hl
        pop bc
        ret

; try_operand takes no huge value. Such a term can only be met by the other half's product,
; so each half subtracts its own if that is large enough.
product:
        check_clock
        ld a,(outside)
        call load_bound                 ; C:DE = the product, if it is above 10,100
        ld a,d
        cp high LARGE_PRODUCT           ; compare the high bytes,
        ld a,c
        sbc a,0                         ; and the top bytes
        ret c                           ; it is below LARGE_PRODUCT
        ld (game_link + LINK_OPERAND),de ; the operand's low word,
        set_operation game_link, '-'
        ld a,c
        ld (game_link + LINK_TOP),a     ; and its top byte
        ld hl,(game_node + NODE_LOW)
        add hl,de                       ; rest - operand, so the window moves up
        adc a,0                         ; A:HL = the new low
        ex de,hl
        ld bc,(game_node + NODE_SLACK)  ; the slack is as it was
        call ask_rest
        xor a
        ld (game_link + LINK_TOP),a     ; no other operand is so large
        ret
        endp
