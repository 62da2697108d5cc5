; Lists every possible round, by a search. A round is a row of seats, paired in order.
; With no prune rule, each round comes up once for every way to order its matches and their sides.

MAX_PLAYERS     equ 12

; The prune rules. Each is on (1) or off (0).
        if not defined LOWER_FIRST
LOWER_FIRST     equ 1                   ; refuse a first seat whose partner seat is taken
        endif
        if not defined IN_ORDER
IN_ORDER        equ 1                   ; refuse a first seat when the next match's is taken
        endif
        if not defined NO_GAP
NO_GAP          equ 1                   ; refuse a second seat while its first seat is free
        endif

        org 32768

; At the start of a page, so that L is the number of a seat: even for the first of a match.
; A seat holds its player, or 0 if it is free.
seats:  ds MAX_PLAYERS + 2              ; a free match follows the last, for IN_ORDER to look at

; In:       A = the count of players: even, up to MAX_PLAYERS
; Destroys: AF, BC, DE, HL
rounds: ld c,a
        ld b,0                          ; on into seat_next

; Seat the next player in each free seat that the rules allow, and go on from each.
; In:       B = players seated, C = players in all
; Keeps:    BC, and the seats
seat_next: proc
        local next_seat, second_seat, take_seat, passed
        ld a,b
        cp c
        jp z,found
        inc b
        ld hl,seats
next_seat:
        ld a,(hl)
        or a
        jr nz,passed
        ld d,h
        ld e,l
        bit 0,l
        jr nz,second_seat
        inc e
        if LOWER_FIRST
        ld a,(de)
        or a
        jr nz,passed
        endif
        if IN_ORDER
        inc e
        ld a,(de)
        or a
        jr nz,passed
        endif
        jr take_seat
second_seat:
        if NO_GAP
        dec e
        ld a,(de)
        or a
        jr z,passed
        endif
take_seat:
        ld (hl),b
        push hl
        call seat_next
        pop hl
        ld (hl),0
passed: inc l
        ld a,l
        cp c
        jr nz,next_seat
        dec b
        ret
        endp

; Called with each round in `seats`. The bench watches this label.
; Keeps:    BC
found:  ret

        end rounds
