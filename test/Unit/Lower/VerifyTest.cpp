// Trees that a faulty pass could leave, each beside the one that is right.

#include "acc2cuda/Lower/Verify.h"

#include <gtest/gtest.h>

using namespace acc2cuda;

namespace {

using Kind = Node::Kind;

Node node(Kind Is, Nodes Children = {}, Team By = Team::Block) {
  return {Is, nullptr, By, std::move(Children)};
}

Node access(Kind Is, Traffic Shared) {
  Node N = node(Is);
  N.Shared = Shared;
  return N;
}

const Node Read = access(Kind::Statement, {.Reads = true});
const Node Write = access(Kind::Statement, {.Writes = true});
const Node Led = node(Kind::Guard, {Write});
const Node Barrier = node(Kind::Barrier);

Node body(Nodes Children, Team By = Team::Block) {
  return node(Kind::Sequence, std::move(Children), By);
}

class Verify : public testing::Test {
protected:
  Verify() {
    K.Region = &Construct;
    K.Top = Team::Block;
    K.Block[0] = {128};
  }

  std::string faultIn(Nodes Code, Promise Kept = Promise::Launchable) {
    K.Tree = body(std::move(Code));
    const std::optional<Fault> Found = verify(K, Kept);
    return Found ? Found->What : "";
  }

  Node parallel(unsigned Threads, Node Body) {
    Loop &L = K.Loops.emplace_back();
    L.Over.Threads = Threads;
    Node Spread = node(Kind::Parallel, {std::move(Body)});
    Node Nest = node(Kind::Nest, {});
    Spread.L = Nest.L = &L;
    Nest.Children.push_back(std::move(Spread));
    return Nest;
  }

  Directive Construct;
  Kernel K;
};

constexpr const char *Race =
    "no barrier parts this from an access that it conflicts with";

TEST_F(Verify, AWholeTeamReachesEachBarrier) {
  EXPECT_EQ(faultIn({node(Kind::Guard, {Write, Barrier})}),
            "a barrier is in code that one thread runs");
  EXPECT_EQ(faultIn({node(Kind::Serial, {Barrier})}),
            "a barrier is in code that one thread runs");
  EXPECT_EQ(faultIn({parallel(ThreadsX, body({Barrier}, Team::Thread))}),
            "a barrier is for a team that is not all here");
  EXPECT_EQ(faultIn({parallel(ThreadsY, body({Barrier}, Team::Warp))}),
            "a barrier is for a team that is not all here");
  EXPECT_EQ(faultIn({node(Kind::Guard, {node(Kind::Jump)})}),
            "the team's control flow is in code that one thread runs");
}

TEST_F(Verify, OneThreadWrites) {
  EXPECT_EQ(faultIn({Write}, Promise::WellFormed), "");
  EXPECT_EQ(faultIn({Write}),
            "every thread of a team runs what must happen once");
  EXPECT_EQ(faultIn({Led}), "");
}

TEST_F(Verify, WhatOneThreadSetsIsBroadcast) {
  Node Sets = Write;
  Sets.Sets = {nullptr};
  EXPECT_EQ(faultIn({node(Kind::Guard, {Sets})}),
            "a variable that one thread sets is not broadcast");
  EXPECT_EQ(faultIn({node(Kind::Guard, {Sets}), node(Kind::Broadcast)}), "");
  Sets.LastUses = {nullptr};
  EXPECT_EQ(faultIn({node(Kind::Guard, {Sets})}), "");
}

TEST_F(Verify, EachConflictHasABarrier) {
  EXPECT_EQ(faultIn({Led, Read}), Race);
  EXPECT_EQ(faultIn({Read, Led}), Race);
  EXPECT_EQ(faultIn({Read, Read, Barrier, Led, Led, Barrier, Read}), "");
}

TEST_F(Verify, ConflictsFollowTheFlowOfControl) {
  EXPECT_EQ(faultIn({Led, node(Kind::Branch, {body({Barrier})}), Read}), Race);
  EXPECT_EQ(
      faultIn(
          {Led, node(Kind::Branch, {body({Barrier}), body({Barrier})}), Read}),
      "");
  EXPECT_EQ(faultIn({node(Kind::Repeat, {body({Read, Barrier, Led})})}), Race);
  EXPECT_EQ(
      faultIn({node(Kind::Repeat, {body({Read, Barrier, Led, Barrier})})}), "");
}

TEST_F(Verify, IterationsMeetInTheirTeamsStorage) {
  Node Body = body({Led, Barrier, Read});
  EXPECT_EQ(faultIn({parallel(0, Body)}), "");
  Body.Reused = true;
  EXPECT_EQ(faultIn({parallel(0, Body)}), Race);
}

TEST_F(Verify, ARoutineWaitsForItsArguments) {
  Node Call = access(Kind::Call, {.Reads = true, .Writes = true});
  Call.Children = {access(Kind::Value, {.Reads = true})};
  EXPECT_EQ(faultIn({node(Kind::Statement, {Call})}), Race);
  Call.Children[0].Synced = true;
  EXPECT_EQ(faultIn({node(Kind::Statement, {Call})}), "");
}

TEST_F(Verify, AnObjectLivesOnce) {
  Node Room = node(Kind::Storage);
  Room.NeedsConstruction = Room.NeedsDestruction = true;
  const Node Make =
      node(Kind::Guard, {access(Kind::Construct, {.Writes = true})});
  const Node End = node(Kind::Destroy);
  EXPECT_EQ(faultIn({Room, Make, End}), "");
  EXPECT_EQ(faultIn({Room, End}), "an object is not constructed exactly once");
  EXPECT_EQ(faultIn({Room, Make, Make, End}),
            "an object is not constructed exactly once");
  EXPECT_EQ(faultIn({Room, Make}), "an object is not destroyed exactly once");
  EXPECT_EQ(faultIn({Room, node(Kind::Repeat, {body({Make})}), End}),
            "an object has no storage in its scope");
}

TEST_F(Verify, TheLaunchFits) {
  const Node Rows = parallel(
      ThreadsY, body({node(Kind::Barrier, {}, Team::Warp)}, Team::Warp));
  EXPECT_EQ(faultIn({Rows}), "a worker that syncs is not one warp");
  K.Block = {{{32}, {4}}};
  K.MostWorkers = 4;
  EXPECT_EQ(faultIn({Rows}), "");
  K.Block = {{{48}}};
  EXPECT_EQ(faultIn({}), "the block is not whole warps");
  K.Block = {{{1024}, {2}}};
  EXPECT_EQ(faultIn({}), "the block has too many threads");
  K.Block = {{{128}}};
  K.Loops.front().Each = Share::OneOrNone;
  K.Loops.front().Over.Grid = 0;
  EXPECT_EQ(faultIn({}),
            "a loop does not stride, and the grid does not cover it");
}

} // namespace
