// The program `rubble-mpi`, the only part of rubble that needs MPI. Keeping MPI in a process of its
// own also lets `rubble` fork its cases, which some networks' drivers forbid.
#include "cli/sweep/relay.h"

#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

// MPI's own waits keep a core busy, so the relay looks for letters between naps.
enum { NAP_MILLISECONDS = 5, TAG = 0, RUBBLE = STDIN_FILENO };

typedef union {
    int rank;
    char bytes[LONGEST_LETTER];
} Packet;

// The other ranks would wait for ever for one that has died.
static void check_alive(ssize_t moved)
{
    if (moved <= 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static bool is_ready(short event, int milliseconds)
{
    return poll(&(struct pollfd){RUBBLE, event, 0}, 1, milliseconds) > 0;
}

// Takes a letter only if `rubble` has room for it, so that neither waits for the other.
static bool deliver(void)
{
    int waiting = 0, length = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &waiting, &status);
    if (!waiting || !is_ready(POLLOUT, 0))
        return false;
    Packet packet;
    MPI_Recv(&packet, sizeof packet, MPI_BYTE, status.MPI_SOURCE, TAG, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &length);
    packet.rank = status.MPI_SOURCE;
    check_alive(send(RUBBLE, &packet, (size_t)length, MSG_NOSIGNAL));
    return true;
}

// Delivers meanwhile, since the receiver may itself be sending to this rank.
static void post(const Packet *packet, int length)
{
    MPI_Request request;
    MPI_Isend(packet, length, MPI_BYTE, packet->rank, TAG, MPI_COMM_WORLD, &request);
    for (int sent = 0; !sent;) {
        MPI_Request_get_status(request, &sent, MPI_STATUS_IGNORE);
        if (!sent && !deliver())
            poll(NULL, 0, 1);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void relay(void)
{
    for (;;) {
        if (!is_ready(POLLIN, deliver() ? 0 : NAP_MILLISECONDS))
            continue;
        Packet packet;
        ssize_t length = recv(RUBBLE, &packet, sizeof packet, 0);
        check_alive(length);
        if (packet.rank == NO_RANK)
            return;
        post(&packet, (int)length);
    }
}

int main(int count, char **arguments)
{
    int type = 0;
    if (getsockopt(RUBBLE, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0 ||
        type != SOCK_SEQPACKET) {
        fputs("rubble-mpi: only rubble starts this; use `mpirun rubble sweep ...`\n", stderr);
        return 2;
    }
    // While MPI starts and ends, nothing watches the socket for the death of `rubble`.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    MPI_Init(&count, &arguments);
    prctl(PR_SET_PDEATHSIG, 0);
    Greeting greeting;
    MPI_Comm_rank(MPI_COMM_WORLD, &greeting.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &greeting.count);
    check_alive(send(RUBBLE, &greeting, sizeof greeting, MSG_NOSIGNAL));
    relay();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    MPI_Finalize();
    // MPI keeps memory that a leak checker would report at a normal exit.
    _exit(0);
}
