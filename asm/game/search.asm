; Calls the solver on the game in hand, within the time on the clock.
;
; A search may be limited to fewer tiles than the game has. The solver is then given each choice
; of that many tiles as a game of its own, and the nearest of its answers is kept as it came.

; The parameter block: see asm/solvers/parameter-block.md.
block_count     equ SOLVER + 4
block_limit     equ block_count + GAME_SIZE
block_status    equ block_limit + 2
block_length    equ block_status + 1
block_value     equ block_length + ANSWER_VALUE

; In:       A = how many tiles the answer may use, from MIN_TILES to (tile_count)
; Out:      (spectrum_answer), (solving_frames), (allowed_tiles); (block_status) of the last call
; Destroys: every register but IY and HL'
run_solver:
        ld (allowed_tiles),a
        ld hl,0xFFFF                    ; any answer is nearer than this
        ld (spectrum_gap),hl
        xor a                           ; no steps and a value of 0: no answer yet
        ld (spectrum_answer + ANSWER_LENGTH),a
        ld h,a
        ld l,a
        ld (spectrum_answer + ANSWER_VALUE),hl
        ld hl,tile_count
        ld de,block_count
        ld bc,GAME_SIZE                 ; the whole game, of which a choice keeps the target
        ldir
        halt                            ; so that whole frames are counted
        ld hl,(FRAMES)
        ld (first_frame),hl
        call is_limited
        push af
        call z,solve_block              ; the whole game, in one call
        pop af
        call nz,solve_choices
        halt                            ; rounds the time up
        call frames_taken
        ld (solving_frames),hl
        ret

; Out:      zero if the last search was allowed every tile
; Destroys: A, HL
is_limited:
        ld a,(allowed_tiles)
        ld hl,tile_count
        cp (hl)
        ret

; Solve each choice of (allowed_tiles) among the six, until the target is reached.
; Destroys: every register but IY and HL'
solve_choices: proc
        local next_choice
        ld b,(1 shl MAX_TILES) - 1      ; B = a choice, with a bit for each tile
next_choice:
        push bc
        call offer_choice
        call z,solve_block              ; only if it has the right number of tiles
        pop bc
        ld hl,(spectrum_gap)
        ld a,h
        or l
        ret z                           ; nothing is nearer than the target
        djnz next_choice
        ret
        endp

; Put some of the game's tiles in the parameter block.
; In:       B = a bit for each tile to take, bit 0 being the first tile's
; Out:      zero if they are as many as (allowed_tiles)
; Destroys: A, BC, DE, HL
offer_choice: proc
        local next_tile, passed
        ld hl,tiles
        ld de,block_count               ; the block's tiles follow their count
        ld c,0                          ; C = the tiles taken
next_tile:
        srl b                           ; carry if this tile is chosen
        jr nc,passed
        ld a,(hl)
        inc de
        ld (de),a
        inc c
passed: inc hl
        ld a,b
        or a
        jr nz,next_tile                 ; until no chosen tile is left
        ld a,c
        ld (block_count),a
        ld a,(allowed_tiles)
        cp c
        ret
        endp

; Solve the game in the block in whatever time is left, and keep its answer if it is the nearest.
; Destroys: every register but IY and HL'
solve_block:
        call frames_taken
        ex de,hl
        call clock_frames
        or a
        sbc hl,de                       ; HL = the frames left, which all the calls share
        ret c
        ret z                           ; to the solver, 0 would mean no limit
        ld (block_limit),hl
        call SOLVER
        ld hl,(block_value)
        ld a,h
        or l
        ret z                           ; it has no answer
        call gap_of
        ld de,(spectrum_gap)
        or a
        sbc hl,de
        ret nc                          ; no nearer than an earlier choice
        add hl,de                       ; HL = the gap again
        ld (spectrum_gap),hl
        ld hl,block_length              ; the next call would wipe it
        ld de,spectrum_answer
        ld bc,ANSWER_SIZE
        ldir
        ret

; Out:      HL = the frames since the search began
; Destroys: F, DE
frames_taken:
        ld hl,(FRAMES)                  ; one instruction, so no interrupt can tear it
        ld de,(first_frame)
        or a
        sbc hl,de                       ; right even if the counter has wrapped
        ret

allowed_tiles:  db 0
first_frame:    dw 0
solving_frames: dw 0
spectrum_gap:   dw 0
spectrum_answer: ds ANSWER_SIZE
