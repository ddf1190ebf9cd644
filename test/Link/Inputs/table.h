extern int offset;
#pragma acc declare create(offset)

/* Defined by every file that includes this, as old programs do. */
int tentative[2];
#pragma acc declare create(tentative)

#pragma acc routine seq
int square(int x);
int first(void);
int second(void);
