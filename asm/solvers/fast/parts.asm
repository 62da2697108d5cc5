; Take the tiles outside the rest off the game's window, in one part or in two.
; Unless it says otherwise, a routine here destroys every register.

; Take off one of some tiles, and leave the others unused.
; In:       A = the tiles
take_off_each: proc
        local next
        distinct_tiles
next:   take_first
        push af                         ; the tiles that have not had their turn
        ld a,b                          ; this tile alone
        call take_off
        pop af
        jr nz,next                      ; Z if none is left
        ret
        endp

; Take off one to three tiles: all as one part, and each of them before the others.
; In:       A = the tiles
take_off: proc
        local next_tile, as_one_part
        ld (outside),a                  ; for the loop below, and for try_half
        ld hl,ask_rest                  ; one part leaves the rest alone
        ld (ask_after_game + 1),hl      ; the operand of its jump
        take_first
        jr z,as_one_part                ; one tile is all there is
        take_first
        push af                         ; Z for a pair
        call z,as_one_part              ; a pair
        pop af
        call nz,try_half                ; a triple

        ld hl,descend
        ld (ask_after_game + 1),hl      ; from here on, a second part follows the first
        ld a,(outside)
        distinct_tiles
next_tile:
        take_first
        push af                         ; the tiles that have not had their turn
        ld a,(outside)
        xor b                           ; B = the tile that comes off first
        ld (inner_link + LINK_PART),a   ; the others are the second part
        if OPT_REACH
        ld hl,core
        or (hl)                         ; and they help the rest to reach the next windows
        set_ceiling inner_ceiling
        ld hl,inner_ceiling             ; that is what its windows must be within
        endif
        call try_game_part
        pop af
        jr nz,next_tile                 ; Z if none is left
        ret

as_one_part:
        ld bc,(outside - 1)             ; into B
        if OPT_REACH
        ld hl,rest_ceiling              ; only the rest is left to reach the windows
        endif
        endp                            ; on into try_game_part

; In:       B = a tile or a pair, HL = the address of the ceiling of the other tiles
try_game_part:
        ld c,AS_ANYTHING                ; the game's node allows everything
        if OPT_REACH
        ld de,(game_node + NODE_LOW)
        xor a                           ; A:DE = low
        call within_reach               ; less what is out of reach
        endif
        ld a,c
        ld (game_node + NODE_ALLOWED),a ; for every value of the part
        ld a,b
        ld (game_link + LINK_PART),a    ; for publish
        ld hl,try_game_operand          ; each of its values is an operand
        jp for_each_value

; In:       HL = the operand
try_game_operand:
        try_operand game_node, game_link, ask_after_game, 0

; In:       A:DE = low, BC = slack
ask_after_game:
        jp 0                            ; set by take_off

; A tile has come off the game's window. Take the second part off the window that it left.
; In:       A:DE = low, BC = slack
descend: proc
        local allowed
        need_reach inner_ceiling
        store_window inner_node
        check_clock
        if OPT_RUNS
        ld a,(game_link + LINK_OPERATION) ; how the tile came off
        call allowed_after              ; into C
        cp '/'
        jr nz,allowed                   ; the tile was no divisor
        ld a,(game_node + NODE_LOW + 1)
        or a
        jr nz,allowed                   ; low is 256 or more
        ld a,(game_node + NODE_LOW)
        cp LARGEST_HUGE_QUOTIENT + 1    ; carry if low is such a quotient
        jr nc,allowed                   ; the window is too high for a huge one
        ld c,AS_TERM + MAY_MULTIPLY + MAY_DIVIDE ; a huge divisor comes off in two parts
        else
        ld c,AS_ANYTHING                ; with no rule, all of them
        endif
allowed:
        if OPT_REACH
        ld a,(inner_node + NODE_TOP)    ; A:DE = low
        ld hl,rest_ceiling              ; only the rest is left after this part
        call within_reach
        endif
        ld a,c
        ld (inner_node + NODE_ALLOWED),a ; for every value of the part
        ld a,(inner_link + LINK_PART)   ; take_off has set it
        call try_inner_part
        set_operation inner_link, NO_OPERATION  ; the node is closed
        ret
        endp

; In:       A = a tile or a pair
try_inner_part:
        each_value try_inner_operand

; In:       HL = the operand
try_inner_operand:
        try_operand inner_node, inner_link, ask_rest, 1

        if OPT_RUNS
; The rule `runs`: what is left after a term is no sum, and after a factor no product.
; Only a divisor cannot always come off with its run's factors, so they may follow it.
; In:       A = the operation that was undone
; Out:      C = the operations that may be undone next
; Destroys: F
allowed_after:
        ld c,AS_TERM + MAY_MULTIPLY     ; after a divisor
        cp '/'
        ret z
        ld c,AS_TERM                    ; after a factor,
        cp '*'
        ret z
        cp '/' + REVERSED               ; or after operand / rest
        ret z
        ld c,AS_FACTOR                  ; it was + or -
        ret

; A factor and a divisor that have a whole ratio come off together, as that value of one part.
; Out:      Z if the inner operand has one with the tile that came off before it
; Destroys: A, BC, DE, HL
has_ratio_with_divisor:
        ld de,(inner_link + LINK_OPERAND) ; DE = the operand
        ld bc,(game_link + LINK_OPERAND - 1) ; into B
        call ratio                      ; carry if they have none
        sbc a,a                         ; zero, unless there is a carry
        ret
        endif

        if OPT_REACH
; The rule `reach`: tiles that cannot exceed low are not divided or subtracted from.
; In:       A:DE = low, HL = the address of their ceiling, C = some operations
; Out:      C = those of them that are worth undoing
; Destroys: AF, HL
within_reach: proc
        local decided
        inc hl
        inc hl                          ; the ceiling's top byte
        cp (hl)                         ; the top bytes,
        jr nz,decided
        dec hl
        ld a,d
        cp (hl)                         ; or else the high bytes,
        jr nz,decided
        dec hl
        ld a,e
        cp (hl)                         ; or else the low bytes
decided:
        ret c                           ; low is below the ceiling
        ld a,255 - MAY_DIVIDE - MAY_SUBTRACT ; both would need more than low
        and c
        ld c,a
        ret
        endp
        endif
