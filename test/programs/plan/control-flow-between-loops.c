// Branches, jumps and side effects between nested loops happen once a gang.
#include "check.h"

enum { G = 23, V = 211 };
static int cell[G][V], tickets[G], notes[G];

static int take(int *counter) { return (*counter)++; }

static void run(int g, int (*cell)[V], int *tickets, int *notes) {
  while (tickets[g]++ < 2)
    for (int v = 0; v < V; v++)
      cell[g][v] += tickets[g];
  int first = take(&tickets[g]), seen = 0;
  for (int round = 0; round < 4; round++) {
    if (round == 1) {
      notes[g] += 1000;
      continue;
    }
    switch ((g + round) % 3) {
    case 0:
      notes[g] += cell[g][V - 1];
      // fall through
    case 1:
      for (int v = 0; v < V; v++)
        cell[g][v] += notes[g] % 7 + first;
      break;
    default:
      seen = notes[g]++;
    }
    if (cell[g][0] > 14)
      break;
  }
  for (int v = 0; v < V; v++)
    cell[g][v] += seen;
}

int main(void) {
#pragma acc parallel loop gang
  for (int g = 0; g < G; g++) {
    while (tickets[g]++ < 2)
#pragma acc loop vector
      for (int v = 0; v < V; v++)
        cell[g][v] += tickets[g];
    int first = take(&tickets[g]), seen = 0;
    for (int round = 0; round < 4; round++) {
      if (round == 1) {
        notes[g] += 1000;
        continue;
      }
      switch ((g + round) % 3) {
      case 0:
        notes[g] += cell[g][V - 1];
        // fall through
      case 1:
#pragma acc loop vector
        for (int v = 0; v < V; v++)
          cell[g][v] += notes[g] % 7 + first;
        break;
      default:
        seen = notes[g]++;
      }
      if (cell[g][0] > 14)
        break;
    }
#pragma acc loop vector
    for (int v = 0; v < V; v++)
      cell[g][v] += seen;
  }

  static int model[G][V], model_tickets[G], model_notes[G];
  for (int g = 0; g < G; g++) {
    run(g, model, model_tickets, model_notes);
    EXPECT(tickets[g], model_tickets[g]);
    EXPECT(notes[g], model_notes[g]);
    for (int v = 0; v < V; v++)
      EXPECT(cell[g][v], model[g][v]);
  }
  puts("ok");
}
