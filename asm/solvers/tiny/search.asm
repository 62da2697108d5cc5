; Asks for an answer of one tile, then of two, and so on. Only a nearer value replaces the
; best, so the answer has the fewest steps.

; In:       the block's inputs
; Out:      the block's value and steps
; Destroys: every register but IY
search: proc
        local each_number, each_tile, differs, each_round
        ld hl,MAX_TARGET                ; no tile is that far from any target
        ld (best_gap),hl
        ld ix,hand - 1
        ld (ix + JOIN + 1),0            ; an expression of one tile
        ld de,hand
        ld a,MAX_TILE                   ; counts down, so the largest tile comes first
each_number:
        ld hl,block_count
        ld b,(hl)
each_tile:
        inc hl
        cp (hl)
        jr nz,differs
        ld (de),a                       ; into the hand
        inc de
        ld (chosen),a                   ; and on its own, as an answer of no steps
        push de
        call consider
        pop de
        ld a,(chosen)
differs:
        djnz each_tile
        dec a
        jr nz,each_number
        ld (de),a                       ; a zero ends the hand
        ld (last_role),a                ; nothing has led to the root

        ld hl,joins                     ; HL is the last join, and B the tiles that are used
        inc b
each_round:
        inc hl
        ld (hl),0
        inc b
        push hl
        push bc
        call aim
        ld a,b
        ld (rest_size),a
        cp 2
        push af
        call z,try_pairs
        pop af
        call nz,try_parts
        pop bc
        pop hl
        ld a,(block_count)
        cp b
        jr nz,each_round
publish:                                ; `consider` has written the best answer already
        ret
        endp

; Set the root's window to the values that are nearer than the best answer.
; Out:      the same window for try_pairs: rest_low and HL
; Destroys: AF, C, DE
aim:    ld hl,(block_target)
        ld de,(best_gap)
        dec de                          ; the widest gap that is still of use
        push hl
        xor a
        ld c,a
        call subtract
        ld (window_low),hl
        ld (rest_low),hl
        ld (window_low + 2),a           ; zero
        ld (window_high + 2),a
        pop hl
        add hl,de
        ld (window_high),hl
        ret
