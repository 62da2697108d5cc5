; Berger tables: a round-robin schedule, written down directly.
;
; The last player stays put, and changes side every round. The others stand in a circle: one of
; them, the pivot, meets the last player, and the rest pair off outward from the pivot.

MAX_PLAYERS     equ 32

        org 32768

players:        db 0                    ; 2 to MAX_PLAYERS; if it is odd, a dummy is added

; In:       `players`
; Out:      `schedule` = each round's seats in turn, paired in order; BC = its address, for USR
; Destroys: AF, DE, HL
berger: proc
        local next_round, last_sits_first, pair_off, next_match, round_done
        ld a,(players)
        dec a
        or 1
        ld c,a                          ; the size of the circle, and the count of rounds
        ld b,a                          ; rounds left: odd in the first, and in every second one
        ld d,1                          ; the pivot
        ld hl,schedule
next_round:
        ld e,c
        inc e
        bit 0,b
        jr z,last_sits_first
        call seat_pair
        jr pair_off
last_sits_first:
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
pair_off:
        ld e,d
next_match:
        call step_on
        ld a,d
        cp e
        jr z,round_done
        call step_back
        call seat_pair
        jr next_match
round_done:                             ; D went half way round, which is the next pivot
        djnz next_round
        ld bc,schedule
        ret
        endp

; Seat player D, then player E.
seat_pair:
        ld (hl),d
        inc hl
        ld (hl),e
        inc hl
        ret

; Move D one place on round the circle of 1 to C.
step_on:
        ld a,d
        inc d
        cp c
        ret nz
        ld d,1
        ret

; Move E one place back.
step_back:
        dec e
        ret nz
        ld e,c
        ret

schedule:                               ; (MAX_PLAYERS - 1) * MAX_PLAYERS bytes at most

        end berger
