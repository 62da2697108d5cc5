; No pegs are stored. The lowest 1 in the move's number gives the disc, and the bits above it say
; how often that disc has moved before. Each disc goes round the pegs in one direction.

hanoi:  proc
        local next_move, next_bit, has_circuit, done
        ld c,b
        ld hl,0
next_move:
        inc hl
        push hl
        ld a,c
        ld b,0
next_bit:
        inc b
        cp b
        jr c,done                       ; there is no such disc: this is move 2^n
        srl h
        rr l
        jr nc,next_bit

        call modulo_3
        ld hl,circuit_of_largest
        ld e,a
        ld a,c
        sub b
        rrca
        jr nc,has_circuit
        ld hl,other_circuit
has_circuit:
        ld d,0
        add hl,de
        ld d,(hl)
        inc hl
        ld e,(hl)
        call move
        pop hl
        jp next_move
done:   pop hl
        ret
        endp

; 256 and 16 both leave 1, so bytes and then nibbles can be summed first.
; In:       HL = a number
; Out:      A = its remainder by 3
; Destroys: F, L
modulo_3: proc
        local subtract
        ld a,h
        add a,l
        adc a,0
        ld l,a
        rept 4
        rrca
        endm
        add a,l
        adc a,0
        and 15
subtract:
        sub 3
        jr nc,subtract
        add a,3
        ret
        endp

circuit_of_largest:     db PEG_A, PEG_C, PEG_B, PEG_A
other_circuit:          db PEG_A, PEG_B, PEG_C, PEG_A
