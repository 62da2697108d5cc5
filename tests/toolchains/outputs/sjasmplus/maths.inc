        MODULE maths
; HL = HL * 3. Destroys DE and the flags.
triple: ld de,hl                ; Two instructions.
        double
        add hl,de
        ret
; Never returns.
stuck:  di
        halt
        ENDMODULE
