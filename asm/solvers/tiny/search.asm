; Asks for an answer of one tile, then of two, and so on. Only a nearer value replaces the
; best, so the answer has the fewest steps.

; In:       the block's inputs
; Out:      the block's value and steps
; Destroys: every register but IY
search: proc
        local each_number, each_tile, differs, each_round
        ld hl,MAX_TARGET                ; no tile is that far from any target
        ld (best_gap),hl                ; so the first tile will be an answer
        ld ix,hand - 1                  ; no slot is filled
        ld (ix + JOIN + 1),0            ; the expression ends with its first tile
        ld de,hand                      ; DE is where the next tile goes
        ld b,MAX_TILE                   ; counts down, which sorts the hand from the largest tile
each_number:
        ld hl,block_count
        ld c,(hl)                       ; C counts the game's tiles
each_tile:
        inc hl                          ; HL walks them
        ld a,(hl)
        cp b
        jr nz,differs                   ; not this number
        ld (de),a                       ; into the hand
        inc de
        push de
        push hl
        call consider_tiles             ; and on its own, as an answer of no steps
        pop hl
        pop de
differs:
        dec c
        jr nz,each_tile                 ; it may be there more than once
        djnz each_number                ; the next smaller number
        xor a
        ld (de),a                       ; a zero ends the hand

        call aim                        ; the window for two tiles
        call try_pairs                  ; answers of one step
        ld a,2                          ; A is the number of tiles that have been used
each_round:
        ld hl,block_count
        cp (hl)
        ret z                           ; that was all of them
        inc a                           ; one more
        ld (rest_size),a                ; the root's rest is everything, until a part is taken
        push af
        call try_parts
        pop af
        jr each_round
        endp

; Make the root's question: a value that is nearer to the target than the best answer.
; Out:      that question, both for the rest and in the node; BC = 0
; Destroys: AF, DE, HL
aim:    ld hl,(block_target)
        ld de,(best_gap)
        dec de                          ; the widest gap that is still of use
        push hl                         ; the target
        xor a
        ld c,a                          ; C:DE is that gap
        call subtract                   ; the target less the gap, but at least 1
        ld (rest_low),hl
        pop hl
        add hl,de                       ; the target plus the gap
        ld (rest_high),hl
        ld (rest_low + 2),a             ; zero, as is the root's role
        ld (rest_high + 2),a            ; on into adopt_question

; Make the rest's question the node's own.
; In:       A = the role of the part that leads to it
; Out:      BC = 0
; Destroys: DE, HL
adopt_question:
        ld (last_role),a                ; for rule `runs`
        ld hl,rest_low                  ; both ends of the window
        ld de,window_low
        ld bc,WINDOW_SIZE
        ldir
publish:                                ; `consider` has written the best answer already
        ret
