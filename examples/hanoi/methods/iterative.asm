; Odd moves take disc 1 round a circuit. Even moves are the one legal move that leaves it alone.
;
; The other discs are linked lists, in a page outside the code, so that L alone finds an entry.

LISTS   equ 0xC000                      ; at + disc: the disc below it
TOP     equ MAX_DISCS                   ; at + TOP + peg: its top disc
EMPTY   equ 255                         ; larger than any disc

hanoi:  proc
        local start, pile_up, next_pair, ordered, done
        ld de,PEG_A * 256 + PEG_C
        bit 0,b
        jr nz,start
        ld e,PEG_B
start:  ld h,high LISTS
        ld a,EMPTY
        ld (LISTS + TOP + PEG_B),a
        ld (LISTS + TOP + PEG_C),a
pile_up:
        ld (LISTS + TOP + PEG_A),a
        ld l,b
        ld (hl),a
        ld a,b
        djnz pile_up

next_pair:
        ld b,1
        call move
        ld c,e
        third_peg e                     ; D and E are now the pegs without disc 1
        push de
        ld a,e
        add a,TOP
        ld l,a
        ld b,(hl)
        ld a,d
        add a,TOP
        ld l,a
        ld a,(hl)
        cp b
        jr z,done                       ; both are empty
        jr c,ordered
        ld a,d
        ld d,e
        ld e,a
ordered:
        call relink
        call move
        pop de
        ld d,c
        jp next_pair
done:   pop de
        ret
        endp

; Take the top disc of peg D and put it on peg E.
; In:       H = the lists' page
; Out:      B = the disc
; Destroys: AF, L
relink: ld a,d
        add a,TOP
        ld l,a
        ld b,(hl)
        push hl
        ld l,b
        ld a,(hl)
        pop hl
        ld (hl),a
        ld a,e
        add a,TOP
        ld l,a
        ld a,(hl)
        ld (hl),b
        ld l,b
        ld (hl),a
        ret
