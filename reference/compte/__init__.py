"""The numbers game in Python: rules, referee and solvers. It knows no emulator."""
