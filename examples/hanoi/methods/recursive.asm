; Move the smaller discs to the spare peg, move the largest, and put the smaller ones back on top.

hanoi:  ld de,PEG_A * 256 + PEG_C       ; on into tower

; In:       B = the count of discs, D = their peg, E = where they go
; Keeps:    BC, DE, HL; each change is undone, so the stack holds only return addresses
tower:  ld a,b
        if METHOD = RECURSIVE_0
        or a
        ret z
        else
        dec a
        jp z,move
        endif
        dec b
        third_peg e
        call tower
        third_peg e
        inc b
        call move
        dec b
        third_peg d
        call tower
        third_peg d
        inc b
        ret
