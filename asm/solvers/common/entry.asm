; The way into and out of a solver. The solver itself supplies:
;   search        looks for the answer; it returns, or jumps to search_over from any depth
;   publish       writes the best answer found into the block's zeroed outputs
;   SPARE_FRAMES  the most that can pass between two check_clocks, plus publish, rounded up

; Solve the game in the parameter block.
; In:       the block's inputs; for a time limit, the ROM's interrupt running
; Out:      the block's outputs; BC = its status, which is what USR returns
; Destroys: every register but IY and HL', which BASIC needs back
solve:  proc
        local leave
        exx
        push hl
        exx
        ld hl,block_status
        ld de,block_status + 1
        ld bc,block_end - block_status - 1
        ld (hl),FINISHED                ; zero, so it clears the other outputs too
        ldir
        call check_game
        ld a,BAD_INPUT
        jr c,leave
        start_clock
        ld (solve_stack),sp
        call search
search_over:
        ld sp,(solve_stack)
        call publish
        ld a,(block_status)
leave:  ld (block_status),a
        ld c,a
        ld b,0
        exx
        pop hl
        exx
        ret
        endp

; Out:      carry if the tile count, a tile or the target is out of range
; Destroys: AF, B, DE, HL
check_game: proc
        local next_tile
        ld hl,block_count
        ld a,(hl)
        ld b,a
        cp MIN_TILES
        ret c
        add a,255 - MAX_TILES
        ret c
next_tile:
        inc hl
        ld a,(hl)
        dec a                           ; 0 wraps, and fails with the large ones
        add a,256 - MAX_TILE
        ret c
        djnz next_tile
        ld hl,(block_target)
        dec hl
        ld de,0 - MAX_TARGET
        add hl,de
        ret
        endp

solve_stack:    dw 0
