; Look a window up in a rest of four tiles: as two pairs, and as each tile with a triple.
; This node is the busiest, so it does without try_operand. It takes each kind of operation
; in turn, with every tile.

; Start a pass of a loop over rest_triples.
; In:       HL = an entry, A = its ENTRY_SLOT_HIGH
; Out:      slot and the link are set; DE = the tile; HL = ENTRY_TILE, also on the stack
; Destroys: AF
next_entry macro
        ld d,a                          ; ENTRY_SLOT_HIGH
        seek ENTRY_SLOT_HIGH, ENTRY_SLOT_LOW
        ld e,(hl)
        ld (slot),de                    ; for look_up
        seek ENTRY_SLOT_LOW, ENTRY_TILE
        push hl                         ; for until_last_entry
        ld e,(hl)                       ; the tile is the operand
        ld d,0                          ; DE = the tile
        ld (four_link + LINK_OPERAND),de
        endm

; End that loop.
; Out:      A = ENTRY_SLOT_HIGH of the next entry, and HL its address
until_last_entry macro loop
        pop hl                          ; ENTRY_TILE
        ld a,l
        add a,ENTRY_SIZE - ENTRY_TILE
        ld l,a                          ; the next entry
        ld a,(hl)                       ; the next ENTRY_SLOT_HIGH
        or a
        jp nz,loop                      ; a zero ends them
        endm

; In:       A:DE = low, BC = slack
; Destroys: every register
split_four: proc
        local before_known, as_terms
        need_reach rest_ceiling
        store_window four_node
        call look_up_paired             ; two pairs first
        check_clock
        if OPT_RUNS
        ld hl,(inner_link + LINK_OPERAND) ; the link that gave this window
        ld a,(inner_link + LINK_OPERATION)
        or a
        jr nz,before_known              ; the inner one is in use
        ld a,(game_link + LINK_OPERATION) ; the other two tiles came off as a pair
        ld hl,(game_link + LINK_OPERAND)
before_known:
        ld (four_divisor),hl            ; if that is what the operand was
        call allowed_after              ; C = the operations that may follow it
        else
        ld c,AS_ANYTHING                ; with no rule, all of them
        endif
        ld a,c
        ld (four_node + NODE_ALLOWED),a
        if OPT_RUNS
        cp AS_TERM + MAY_MULTIPLY       ; which only a divisor allows
        call z,tiles_after_divisor
        ld a,(four_node + NODE_ALLOWED)
        endif
        and MAY_DIVIDE                  ; which goes with every kind of factor
        jr z,as_terms                   ; the window came from a factor or a divisor
        call tiles_as_factors           ; triple * tile
        call tiles_as_divisors          ; triple / tile, and tile / triple
as_terms:
        ld a,(four_node + NODE_ALLOWED)
        and MAY_ADD
        call nz,tiles_as_terms          ; unless it came from a term
        set_operation four_link, NO_OPERATION   ; the node is closed
        ret
        endp

; In:       A = an operation
; Out:      A:DE = low, BC = slack, HL = the tile
load_four:
        load_operation four_node, four_link
        ret

; Undo triple * tile, for each tile.
; Destroys: every register
tiles_as_factors: proc
        local next, done
        ld hl,rest_triples              ; the first entry
        ld a,(hl)
next:   next_entry
        if OPT_ONES
        dec e                           ; zero for a 1
        jr z,done                       ; * 1 is idle
        endif
        undo_factor four_node, four_link, '*', undo_multiply, look_up
done:   until_last_entry next
        ret
        endp

        if OPT_RUNS
; The same after a divisor. A tile that has a whole ratio with it comes off with it, as one part.
; Destroys: every register
tiles_after_divisor: proc
        local next, done
        ld hl,rest_triples              ; the first entry
        ld a,(hl)
next:   next_entry
        if OPT_ONES
        dec e                           ; zero for a 1
        jr z,done                       ; * 1 is idle
        endif
        ld b,(hl)                       ; the tile
        ld de,(four_divisor)            ; DE = the divisor
        call ratio
        jr nc,done                      ; it is whole
        undo_and_ask load_four, '*', undo_multiply, look_up
done:   until_last_entry next
        ret
        endp
        endif

; Undo triple / tile and tile / triple, for each tile that the outline does not rule out.
; Destroys: every register
tiles_as_divisors: proc
        local resume, next, by_tile, done
        ld hl,rest_triples              ; the first entry
resume: load_window four_node           ; the tests below leave out the top byte, and so
next:   ld a,(hl)                       ; let a few more through
        or a
        ret z                           ; the zero at the end
        push hl                         ; this entry
        if OPT_REACH
        seek ENTRY_SLOT_HIGH, OVER_LIMIT
        ld a,(hl)
        sub e                           ; the limit - low, in the low bytes,
        seek OVER_LIMIT, OVER_LIMIT + 1
        ld a,(hl)
        sbc a,d                         ; and in the high bytes
        jr nc,by_tile                   ; the triple's other values may reach so far
        seek OVER_LIMIT + 1, OVER_PRODUCT
        ld a,(hl)
        sub e                           ; the quotient - low
        seek OVER_PRODUCT, OVER_PRODUCT + 1
        ld a,(hl)
        sbc a,d                         ; the high byte of how far the product lies above low
        scf
        sbc a,b                         ; carry if it is no more than B
        jr c,by_tile                    ; no further than the slack's
        pop af                          ; drop the entry's address
        seek OVER_PRODUCT + 1, ENTRY_SIZE
        jp next                         ; the window is still in its registers
        endif
by_tile:
        pop hl                          ; back to the entry's start
        ld a,(hl)
        next_entry
        if OPT_ONES
        dec e                           ; zero for a 1
        jr z,done                       ; / 1 is idle
        endif
        undo_factor four_node, four_link, '/', undo_divide, look_up
        need_operand_at_low four_node, four_link, done
        undo_and_ask load_four, '/' + REVERSED, undo_divide_into, look_up
done:   until_last_entry resume
        ret
        endp

; Undo the sum and both differences of a triple and a tile, likewise.
; Destroys: every register
tiles_as_terms: proc
        local next, add_tile, subtract, done, reaches_low
        ld hl,rest_triples              ; the first entry
        ld a,(hl)
next:   next_entry
        if OPT_REACH
        ld hl,(slot)                    ; the triple's own outline
        seek LARGE_LIST, OTHERS_ABOVE
        ld de,(four_node + NODE_LOW + 1) ; low's high and top bytes
        ld a,(hl)
        sub e                           ; OTHERS_ABOVE - low's high byte
        sbc a,a                         ; all ones, if low's high byte is past OTHERS_ABOVE
        or d                            ; or any top byte
        jr z,add_tile                   ; the triple's other values come within a tile of low
        seek OTHERS_ABOVE, PRODUCT_BYTE
        ld d,e                          ; D and B, as near_product needs
        ld bc,(four_node + NODE_SLACK)
        near_product
        jr nc,done                      ; nor does its product
        endif
add_tile:
        ld de,(four_link + LINK_OPERAND) ; the tile again
        or a                            ; no carry
        need_operand_below_low four_node, reaches_low
        add_operand four_node, four_link, look_up
subtract:
        subtract_operand four_node, four_link
        call nc,look_up                 ; unless the window is past 24 bits
done:   until_last_entry next
        ret
reaches_low:
        add_large_operand load_four, look_up
        jr subtract
        endp
