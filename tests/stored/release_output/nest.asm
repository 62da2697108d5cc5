        org 32768
nest:   dec a
        if PAD
        nop
        endif
deeper: call nz,nest
        ret
