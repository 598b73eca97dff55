// Preloaded into a process, this records what a drive would hold after a power cut: see drive.py.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Gives a file a second name, so that no later file gets its inode and with it its record.
static void pin(int folder, const char *name, ino_t inode) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%lu.pin", getenv("DRIVE_RECORDS"), inode);
    linkat(folder, name, AT_FDCWD, path, 0);
}

static void record_names(const char *path, FILE *record) {
    DIR *folder = opendir(path);
    struct stat about;
    for (struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (name[0] == '.' || fstatat(dirfd(folder), name, &about, 0)) continue;
        pin(dirfd(folder), name, about.st_ino);
        fprintf(record, "%lu %s%s\n", about.st_ino, name, S_ISDIR(about.st_mode) ? "/" : "");
    }
    closedir(folder);
}

static void record_bytes(int fd, const char *path, FILE *record) {
    // Closing a second descriptor would drop SQLite's locks, so its own is used.
    int source = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY ? open(path, O_RDONLY) : fd;
    char bytes[1 << 16];
    ssize_t size;
    for (off_t at = 0; (size = pread(source, bytes, sizeof bytes, at)) > 0; at += size)
        fwrite(bytes, 1, size, record);
    if (source != fd) close(source);
}

int fsync(int fd) {
    char link[64], path[PATH_MAX], draft[PATH_MAX], kept[PATH_MAX];
    const char *root = getenv("DRIVE_ROOT"), *records = getenv("DRIVE_RECORDS");
    struct stat about;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (!realpath(link, path) || strncmp(path, root, strlen(root)) || fstat(fd, &about))
        return syscall(SYS_fsync, fd);

    snprintf(draft, sizeof draft, "%s/draft-%d", records, gettid());
    snprintf(kept, sizeof kept, "%s/%lu", records, about.st_ino);
    FILE *record = fopen(draft, "w");
    pin(AT_FDCWD, path, about.st_ino);
    if (S_ISDIR(about.st_mode)) record_names(path, record);
    else record_bytes(fd, path, record);
    fclose(record);
    usleep(1000 * atoi(getenv("DRIVE_FLUSH_MS")));
    return rename(draft, kept);  // only a flush that has ended counts
}

int fdatasync(int fd) { return fsync(fd); }
