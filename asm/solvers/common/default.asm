; Give a symbol a value, unless the command line already has.
default macro symbol, value
        if not defined symbol
symbol  equ value
        endif
        endm
