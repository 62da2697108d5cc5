; The shortest way from any legal position to a tower on one peg. A disc that is in place
; stays. For the largest that is not, gather the smaller ones on the third peg, move it, and put
; them on top.

        include "hanoi.asm"

; In:       B = the count of discs, E = the peg to gather them on; `pegs`
; Destroys: AF, B, DE, HL
gather: proc
        local next_disc, out_of_place
        ld hl,pegs
        ld a,e
        ld e,b
        ld d,0
        add hl,de
        ld e,a
next_disc:
        dec hl
        ld a,(hl)
        cp e
        jr nz,out_of_place
        djnz next_disc
        ret
out_of_place:
        ld d,a
        push bc
        push de
        third_peg e
        dec b
        call nz,gather
        pop de
        pop bc
        call move
        third_peg d
        dec b
        jp nz,tower
        ret
        endp

pegs:   ds MAX_DISCS                    ; where each disc starts, the smallest first
