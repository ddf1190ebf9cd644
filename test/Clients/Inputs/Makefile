CFLAGS = -fast -acc -ta=tesla:cc80 -Minfo=accel
program: main.o first.o second.o square.o ; $(CC) $(CFLAGS) $^ -o $@
