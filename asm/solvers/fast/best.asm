; Weigh a value against the best answer so far, and keep it if it is nearer.

; Fill in a pair's record, and offer its values.
; In:       A = the pair
; Destroys: every register
check_pair:
        ld (maker),a
        call record_pair                ; DE = its bound
        check_clock                     ; by now there is an answer, however short the limit
        ld hl,(game_node + NODE_LOW)
        scf
        sbc hl,de                       ; carry if the bound reaches low
        ret nc                          ; its bound is below the window
        ld a,(maker)
        ld hl,offer_to_game             ; each value in turn
        jp for_each_value

; Offer a tile's value.
; In:       A = the tile
; Destroys: AF, BC, DE, HL, IX
check_tile:
        ld (maker),a                    ; for publish, should it be the best
        ld l,a
        load_product                    ; a tile is its own product
        ex de,hl                        ; on into offer_to_game

; In:       HL = a value of `maker`
; Destroys: AF, BC, DE, HL, IX
offer_to_game:
        ld de,(game_node + NODE_LOW)
        ld bc,(game_node + NODE_SLACK)
        or a
        sbc hl,de                       ; how far it lies above low
        ret c                           ; below the window
        scf
        sbc hl,bc                       ; carry if that is within the slack
        ret nc                          ; above it
        adc hl,bc
        add hl,de                       ; the value again; on into found_word

; In:       HL = a value of `maker` that lies in the window
; Destroys: AF, HL, IX
found_word:
        push bc                         ; the caller's window
        push de
        ex de,hl                        ; C:DE = the value
        ld c,0                          ; its top byte
        call found
        pop de
        pop bc
        ret

; Play a value forward through the links, and keep it if the result is legal and nearer.
; The game's window may have shrunk since it was worked backward.
; In:       C:DE = a value of `maker`
; Destroys: AF, BC, DE, HL, IX
found:  proc
        local weigh, gap_known
        ld (found_value),de             ; part of the answer, should it be the best
        ld a,c
        ld (found_value + 2),a
        ld a,(game_link + LINK_OPERATION)
        or a
        jr z,weigh                      ; the other links are never used without this one
        check_clock
        ld ix,four_link                 ; from the innermost link out
        call follow_link
        ret c                           ; an inexact division, or too large
        ld ix,inner_link                ; then the second part,
        call follow_link
        ret c
        ld ix,game_link                 ; and last the first
        call follow_link
        ret c
weigh:  ld a,c                          ; C:DE = the result
        or a
        ret nz                          ; far above any target
        ld hl,(block_target)
        sbc hl,de                       ; how far it lies below the target
        jr nc,gap_known
        add hl,de                       ; the result is above the target, so start again
        ex de,hl
        or a
        sbc hl,de                       ; how far above
gap_known:
        ex de,hl                        ; DE = the result's gap
        ld hl,(gap)
        scf
        sbc hl,de                       ; carry unless its gap is smaller
        ret c                           ; no nearer than the best
        push de                         ; the new gap
        ld hl,answer
        ld de,best_answer
        ld bc,ANSWER_SIZE
        ldir                            ; all that publish needs
        pop de
        ld a,d
        or e                            ; zero if it is exact
        jp z,search_over                ; the target is reached; or else on into set_gap
        endp

; Work out the game's window: the values that are nearer than the best answer.
; In:       DE = that answer's gap, not zero
; Destroys: AF, DE, HL
set_gap: proc
        local positive
        ld (gap),de
        ld hl,(block_target)
        push hl
        add hl,de                       ; target + gap
        ex (sp),hl                      ; target + gap waits on the stack
        or a
        sbc hl,de                       ; target - gap
        jr nc,positive                  ; it is not negative
        ld hl,0                         ; the window starts at 1
positive:
        inc hl                          ; low is one more
        ld (game_node + NODE_LOW),hl
        ex de,hl                        ; DE = low
        pop hl
        scf
        sbc hl,de                       ; high is target + gap - 1
        ld (game_node + NODE_SLACK),hl  ; high - low
        ret
        endp

; In:       IX = a link, C:DE = a value of its rest
; Out:      C:DE = the result, or carry if the step is not legal. No link changes nothing.
; Destroys: AF, B, HL
follow_link:
        ld a,(ix + LINK_OPERATION)
        or a
        ret z                           ; NO_OPERATION
        ld l,(ix + LINK_OPERAND)
        ld h,(ix + LINK_OPERAND + 1)
        ld b,(ix + LINK_TOP)            ; B:HL = the operand
        jp apply                        ; one step forward
