// Preloaded into a process, this records what it does to the files of one folder, and what it prints. It changes nothing.
//
// TURNLOG_TEST_FOLDER names the folder, and TURNLOG_TEST_RECORDING the file that recording.rs reads.

#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum kind { LISTING, WRITE, TRUNCATE, SYNC, SYNC_FOLDER, OUTPUT };
enum { MAX_FILES = 256, MAX_LISTING = 16384 };

// It is held across each call and its record, so that the records are in the order of the effects.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int recording;
static DIR *folder;
static struct stat folder_stat;
static ino_t files[MAX_FILES];
static size_t file_count;

static void require(bool condition, const char *what) {
    if (!condition) {
        perror(what);
        abort();
    }
}

__attribute__((constructor)) static void start(void) {
    const char *folder_path = getenv("TURNLOG_TEST_FOLDER");
    const char *recording_path = getenv("TURNLOG_TEST_RECORDING");
    require(folder_path && recording_path, "the recorder's environment");
    folder = opendir(folder_path);
    require(folder && fstat(dirfd(folder), &folder_stat) == 0, folder_path);
    recording = open(recording_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(recording >= 0, recording_path);
}

static void record(enum kind kind, ino_t inode, off64_t offset, const void *data, size_t length) {
    uint64_t header[] = {kind, inode, (uint64_t)offset, length};
    struct iovec parts[] = {{header, sizeof header}, {(void *)data, length}};
    require(writev(recording, parts, 2) == (ssize_t)(sizeof header + length), "recording");
}

static bool is_known(ino_t inode) {
    for (size_t i = 0; i < file_count; i++) {
        if (files[i] == inode) {
            return true;
        }
    }
    return false;
}

// Names are read from the folder, since Rust's libraries make some of their calls without libc.
static void record_listing(void) {
    static char listing[MAX_LISTING];
    size_t length = 0;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        int pin = openat(dirfd(folder), entry->d_name, O_PATH | O_CLOEXEC);
        if (pin < 0) {
            continue;
        }
        require(fstat(pin, &file) == 0, entry->d_name);
        if (S_ISREG(file.st_mode) && !is_known(file.st_ino)) {
            // It stays open, so that no later file gets the same inode.
            require(file_count < MAX_FILES, "too many files");
            files[file_count++] = file.st_ino;
        } else {
            close(pin);
        }
        if (S_ISREG(file.st_mode)) {
            length += (size_t)snprintf(listing + length, MAX_LISTING - length, "%ju %s\n", (uintmax_t)file.st_ino,
                                       entry->d_name);
            require(length < MAX_LISTING, "too many names");
        }
    }
    record(LISTING, 0, 0, listing, length);
}

// Takes the lock, and gives the inode of `fd` if that is the folder or one of its files, or else 0.
static ino_t enter(int fd, bool may_see_new_names) {
    struct stat file;
    pthread_mutex_lock(&lock);
    bool is_near = fstat(fd, &file) == 0 && file.st_dev == folder_stat.st_dev;
    if (may_see_new_names || (is_near && !is_known(file.st_ino))) {
        record_listing();
    }
    return is_near && (file.st_ino == folder_stat.st_ino || is_known(file.st_ino)) ? file.st_ino : 0;
}

static long leave(long result) {
    int error = errno;
    pthread_mutex_unlock(&lock);
    errno = error;
    return result;
}

ssize_t pwrite64(int fd, const void *data, size_t length, off64_t offset) {
    ino_t inode = enter(fd, false);
    long written = syscall(SYS_pwrite64, fd, data, length, offset);
    if (inode && written > 0) {
        record(WRITE, inode, offset, data, (size_t)written);
    }
    return leave(written);
}

ssize_t pwrite(int fd, const void *data, size_t length, off_t offset) { return pwrite64(fd, data, length, offset); }

int ftruncate64(int fd, off64_t length) {
    ino_t inode = enter(fd, false);
    long result = syscall(SYS_ftruncate, fd, length);
    if (inode && result == 0) {
        record(TRUNCATE, inode, length, NULL, 0);
    }
    return (int)leave(result);
}

int ftruncate(int fd, off_t length) { return ftruncate64(fd, length); }

int fsync(int fd) {
    ino_t inode = enter(fd, true);
    long result = syscall(SYS_fsync, fd);
    if (inode && result == 0) {
        record(inode == folder_stat.st_ino ? SYNC_FOLDER : SYNC, inode, 0, NULL, 0);
    }
    return (int)leave(result);
}

int fdatasync(int fd) { return fsync(fd); }

ssize_t write(int fd, const void *data, size_t length) {
    if (fd != STDOUT_FILENO) {
        return syscall(SYS_write, fd, data, length);
    }
    enter(fd, true);
    long written = syscall(SYS_write, fd, data, length);
    if (written > 0) {
        record(OUTPUT, 0, 0, data, (size_t)written);
    }
    return leave(written);
}

__attribute__((destructor)) static void finish(void) {
    enter(-1, true);
    leave(0);
}
