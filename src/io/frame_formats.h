// One state in each format that rubble writes. Each is a FileWriter whose context is a Frame.
#ifndef IO_FRAME_FORMATS_H
#define IO_FRAME_FORMATS_H

#include "io/atomic_file.h"
#include "io/frame.h"

FileWriter write_csv, write_xyz, write_dump, write_vtp;

#endif
