; Lies in contended RAM, writes to the screen and a port, waits for interrupts and calls the ROM.
        org 28000
main:   ld a,2
        call 0x1601
        ld b,3
frame:  push bc
        halt
        call fill
        ld a,'*'
        rst 0x10
        pop bc
        djnz frame
        ret

fill:   ld hl,0x5000
        ld de,0x5001
        ld bc,2047
        ld (hl),0x55
        ldir
        ld a,1
border: out (254),a
        ret
