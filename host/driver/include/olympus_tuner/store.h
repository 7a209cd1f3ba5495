/* Saves and loads what was learned. A slowdown or a failure is of the moment, and is left out.
 *
 * After its heading, the file has a line for each point, and then `end`. A line has the variant and
 * the figure, each behind its length, and then the size, mean, variance and count as the bits of a
 * double, which no locale changes. A time with a count of 0 is that of a first run. */

#ifndef OLYMPUS_TUNER_STORE_H
#define OLYMPUS_TUNER_STORE_H

#include <stdio.h>
#include <unistd.h>

#include "setup.h"

#define OLYMPUS_TUNER_HEADING "olympus-tuner-1"

static inline void olympus_point_write(FILE *file, const char *variant, const char *figure,
                                       const olympus_point *point, double scale) {
  const double mean = olympus_was_faster(point, scale) ? point->usual : point->mean * scale;
  const double numbers[4] = {point->size, mean, point->variance, point->count};
  unsigned long long bits[4];
  memcpy(bits, numbers, sizeof bits);
  fprintf(file, "%u:%s %u:%s %llx %llx %llx %llx\n", (unsigned)strlen(variant), variant,
          (unsigned)strlen(figure), figure, bits[0], bits[1], bits[2], bits[3]);
}

static inline void olympus_entry_write(FILE *file, const olympus_tuner *tuner, const olympus_entry *entry) {
  const double calm = olympus_health_of(tuner, entry)->calm;
  const olympus_point first = {entry->first_size, entry->first_seconds, 0, 0, 0};
  if (first.size > 0) olympus_point_write(file, entry->variant.name, tuner->figures[0].name, &first, calm);
  for (uint32_t figure = 0; figure < tuner->figure_count; ++figure) {
    const olympus_curve *curve = figure == 0 ? &entry->times : &entry->series[figure].reported;
    for (uint32_t at = 0; at < curve->count; ++at) {
      olympus_point_write(file, entry->variant.name, tuner->figures[figure].name, &curve->points[at],
                          figure == 0 ? calm : 1);
    }
  }
}

OLYMPUS_TUNER_API const char *olympus_tuner_save(olympus_tuner *tuner, const char *path) {
  const size_t room = strlen(path) + 64;
  char *draft = (char *)malloc(room);
  if (draft == NULL) return "out of memory";
  snprintf(draft, room, "%s.%ld.%p", path, (long)getpid(), (void *)tuner);
  pthread_mutex_lock(&tuner->turn);
  FILE *file = fopen(draft, "wx");
  int is_saved = file != NULL;
  if (is_saved) {
    fputs(OLYMPUS_TUNER_HEADING "\n", file);
    for (uint32_t at = 0; at < tuner->count; ++at) olympus_entry_write(file, tuner, tuner->entries[at]);
    fputs("end\n", file);
    is_saved = !ferror(file);
    is_saved = fclose(file) == 0 && is_saved && rename(draft, path) == 0;
    if (!is_saved) remove(draft);
  }
  pthread_mutex_unlock(&tuner->turn);
  free(draft);
  return is_saved ? NULL : "the file cannot be written";
}

/* Null if no name comes next. */
static inline char *olympus_name_read(FILE *file) {
  unsigned length;
  if (fscanf(file, "%6u", &length) != 1 || length > 999999 || fgetc(file) != ':') return NULL;
  char *name = (char *)calloc(length + 1, 1);
  if (name != NULL && fread(name, 1, length, file) == length) return name;
  free(name);
  return NULL;
}

static inline int olympus_point_read(FILE *file, olympus_point *point) {
  unsigned long long bits[4];
  double numbers[4];
  if (fscanf(file, "%16llx %16llx %16llx %16llx", &bits[0], &bits[1], &bits[2], &bits[3]) != 4) return 0;
  memcpy(numbers, bits, sizeof numbers);
  const olympus_point given = {numbers[0], numbers[1], numbers[2], numbers[3], 0};
  *point = given;
  return given.size == olympus_usable_size(given.size) && olympus_is_finite(given.mean) &&
         given.variance >= 0 && given.count >= 0 && given.count <= 16;
}

static inline void olympus_point_restore(olympus_tuner *tuner, const char *variant, const char *figure,
                                         const olympus_point *saved) {
  const int found = olympus_variant_find(tuner, variant);
  uint32_t number;
  if (found < 0 || olympus_figure_number(tuner, figure, &number) != NULL) return;
  olympus_entry *entry = tuner->entries[found];
  olympus_point point = *saved;
  if (number == 0) {
    point.mean = olympus_most(point.mean, 1e-12) / olympus_health_of(tuner, entry)->calm;
    entry->runs += 1;
    if (point.count == 0) {
      entry->first_size = point.size;
      entry->first_seconds = point.mean;
      return;
    }
  }
  olympus_point *place = olympus_curve_point(number == 0 ? &entry->times : &entry->series[number].reported, point.size);
  if (place != NULL) *place = point;
}

/* Whether the file is whole. Without a tuner, it is only checked. */
static inline int olympus_file_read(FILE *file, olympus_tuner *tuner) {
  char word[20];
  rewind(file);
  if (fscanf(file, "%19s", word) != 1 || strcmp(word, OLYMPUS_TUNER_HEADING) != 0) return 0;
  for (char *variant; (variant = olympus_name_read(file)) != NULL;) {
    char *figure = olympus_name_read(file);
    olympus_point point;
    const int is_whole = figure != NULL && olympus_point_read(file, &point);
    if (is_whole && tuner != NULL) olympus_point_restore(tuner, variant, figure, &point);
    free(variant);
    free(figure);
    if (!is_whole) return 0;
  }
  return fscanf(file, "%19s", word) == 1 && strcmp(word, "end") == 0;
}

OLYMPUS_TUNER_API const char *olympus_tuner_load(olympus_tuner *tuner, const char *path) {
  FILE *file = fopen(path, "r");
  if (file == NULL) return "the file cannot be read";
  pthread_mutex_lock(&tuner->turn);
  const int is_loaded = olympus_file_read(file, NULL) && olympus_file_read(file, tuner);
  pthread_mutex_unlock(&tuner->turn);
  fclose(file);
  return is_loaded ? NULL : "the file is not one that a tuner saved, or is damaged";
}

#endif
