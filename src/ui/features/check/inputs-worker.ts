import { INPUT_JOBS } from '../../../core/check/inputs/jobs.ts';
import { serveJobs } from '../../workers/job-worker.ts';

serveJobs(INPUT_JOBS);
