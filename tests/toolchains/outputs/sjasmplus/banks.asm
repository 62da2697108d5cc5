; Two routines at one address, in different banks.
        DEVICE ZXSPECTRUM128

        ORG $8000
; Out: E = 1 + 3. Destroys A, BC and the flags.
start:  ld sp,$BF00
        ld e,0
        ld bc,$7FFD
        ld a,$11                ; The 48K ROM, and bank 1.
        out (c),a
        call add_one
        ld a,$13
        out (c),a
        call add_three
done:   jr done

        MMU 3,1,$C000
add_one:
        inc e
        ret

        MMU 3,3,$C000
add_three:
        inc e
        inc e
        inc e
        ret

        MMU 3,0
        SAVESNA "banks.sna",start
