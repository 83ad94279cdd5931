import { byId } from '../shared/dom.ts';
import './reads.ts';
import { drawNotice } from './sequences.ts';
import { drawOrders, expose } from './shop.ts';
import './writes.ts';

byId('command').textContent = `toolscope check ${location.href}`;
drawNotice();
drawOrders();
expose();
